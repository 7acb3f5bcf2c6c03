//! What a pass returns, as JSON, where its type is `Serialize` and the feature `serde` is on.
//!
//! Generated code names `Returned::<T>::TO_JSON`. Rust takes the inherent constant where its bound
//! holds, and the trait's otherwise, so a pass may return any type.

use std::any::Any;
use std::marker::PhantomData;

/// Serializes the result of a pass.
pub type ToJson = fn(&dyn Any) -> Option<Result<Json, String>>;

#[cfg(feature = "serde")]
pub type Json = serde_json::Value;

#[cfg(not(feature = "serde"))]
pub type Json = std::convert::Infallible;

/// Stands for the type that a pass returns.
pub struct Returned<T>(PhantomData<T>);

/// What holds of every type.
pub trait NotSerialized {
    /// Gives no JSON.
    const TO_JSON: ToJson = |_| None;
}

impl<T> NotSerialized for Returned<T> {}

#[cfg(feature = "serde")]
mod serializing {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Returned, ToJson};
    use crate::ir::{Binding, Scalar};

    impl<T: Serialize + 'static> Returned<T> {
        /// Gives the JSON of a `T`, or why it has none.
        pub const TO_JSON: ToJson = |output| {
            let output: &T = output.downcast_ref()?;
            Some(serde_json::to_value(output).map_err(|error| error.to_string()))
        };
    }

    /// As the string `group:binding`, so that it can be the key of a map.
    impl Serialize for Binding {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(self)
        }
    }

    impl<'de> Deserialize<'de> for Binding {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
        }
    }

    /// As its name in WGSL.
    impl Serialize for Scalar {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_str(self.name())
        }
    }

    impl<'de> Deserialize<'de> for Scalar {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let name = String::deserialize(deserializer)?;
            Self::from_name(&name).ok_or_else(|| D::Error::custom(format!("no type is `{name}`")))
        }
    }
}
