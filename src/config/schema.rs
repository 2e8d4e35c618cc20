//! The JSON Schema with which editors complete and check a config.

use serde_json::{Value, json};

use super::Config;
use super::key::Key;
use super::keys::KEYS;
use super::lookup::{split, tables};

pub(crate) fn json_schema() -> Value {
    let mut schema = table("");
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("rulelab config");
    for name in tables() {
        schema["properties"][name] = table(name);
    }
    schema["properties"]["params"] = json!({
        "description": "Overrides the plugins' own defaults.",
        "type": "object",
        "additionalProperties": {"type": ["number", "boolean", "string"]},
    });
    schema
}

fn table(name: &str) -> Value {
    let mut schema = json!({"type": "object", "additionalProperties": false, "properties": {}});
    for key in KEYS.iter().filter(|key| split(key.name).0 == name) {
        schema["properties"][split(key.name).1] = property(key);
    }
    schema
}

pub(super) fn property(key: &Key) -> Value {
    let mut property = (key.schema)();
    if let Some(default) = (key.value)(&Config::default()) {
        property["default"] = json!(default);
    }
    property["description"] = json!(key.meaning);
    property
}
