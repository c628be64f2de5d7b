//! The library's results, as text and as JSON. Counts are strings there, because a double loses
//! digits from n = 26.

pub mod counts;
pub mod csv;
pub mod estimate;
pub mod map;
pub mod solutions;
pub mod status;
pub mod unfinished;
pub mod verification;

/// A JSON object without the fields that are null.
pub fn without_nulls(mut object: serde_json::Value) -> serde_json::Value {
    object.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
    object
}
