//! The values of keys, written so that they read back the same.

use toml::Value;

use super::Given;
use super::picture::{ColorBy, PictureStyle, View};
use crate::base::{Count, EngineKind, Simd, Topology};

pub(crate) trait ToToml {
    fn to_toml(&self) -> Value;
}

macro_rules! to_toml {
    ($($type:ty => |$value:ident| $toml:expr;)*) => {$(
        impl ToToml for $type {
            fn to_toml(&self) -> Value {
                let $value = self;
                Value::from($toml)
            }
        }
    )*};
}

to_toml! {
    bool => |flag| *flag;
    u32 => |number| *number;
    u64 => |number| Count::from(*number).to_toml();
    usize => |number| (*number as u64).to_toml();
    f64 => |number| *number;
    (u64, u64) => |sides| vec![sides.0.to_toml(), sides.1.to_toml()];
    String => |text| text.as_str();
    Topology => |topology| topology.name();
    EngineKind => |engine| engine.name();
    Simd => |simd| simd.name();
    PictureStyle => |style| style.name();
    View => |view| view.name();
    ColorBy => |coloring| coloring.name();
}

impl ToToml for Count {
    /// TOML's integers end at 2^63.
    fn to_toml(&self) -> Value {
        let integer = self.to_u64().and_then(|number| i64::try_from(number).ok());
        integer.map_or_else(|| self.to_string().into(), Value::from)
    }
}

impl<T: ToToml> ToToml for Given<T> {
    fn to_toml(&self) -> Value {
        self.value.to_toml()
    }
}

impl<T: ToToml> ToToml for Vec<T> {
    fn to_toml(&self) -> Value {
        Value::Array(self.iter().map(T::to_toml).collect())
    }
}
