//! The format's shapes as a JSON Schema, for editors. It judges one layer alone, so no key is ever required.

use serde_json::{Map, Value, json};

use super::keys;
use super::shape::{Bounds, Naming, Record, Shape};

pub fn json_schema() -> String {
    let mut definitions = Map::new();
    let Shape::Record(file) = keys::FILE else { unreachable!("a file is a record") };
    let Value::Object(body) = record(file, &mut definitions) else { unreachable!("a record is an object") };
    let mut schema = Map::new();
    schema.insert("$schema".into(), "http://json-schema.org/draft-07/schema#".into());
    schema.insert("title".into(), "evenkeel scenario or rule set".into());
    schema.extend(body);
    schema.insert("definitions".into(), definitions.into());
    format!("{:#}\n", Value::from(schema))
}

fn record(record: &Record, definitions: &mut Map<String, Value>) -> Value {
    let mut properties = Map::new();
    for key in record.keys() {
        let mut schema = entry(&key.shape, definitions);
        schema["description"] = key.about.into();
        properties.insert(key.name.into(), schema);
    }
    let others = record.others.map_or(false.into(), |others| entry(others, definitions));
    let mut schema = json!({ "type": "object", "properties": properties, "additionalProperties": others });
    // A roll table's rows may stand beside its other keys.
    if let Some(Shape::Map(Naming::Row, row)) = record.keys().find(|key| key.name == "rows").map(|key| &key.shape) {
        schema["patternProperties"] = json!({ "^[-0-9]": entry(row, definitions) });
    }
    schema
}

/// What may stand under a key, where `false` is always allowed: as a value, or to remove one.
fn entry(shape: &Shape, definitions: &mut Map<String, Value>) -> Value {
    let mut forms = forms(shape, definitions);
    if !forms.iter().any(|form| form["type"] == "boolean") {
        forms.push(json!({ "const": false }));
    }
    json!({ "anyOf": forms })
}

fn forms(shape: &Shape, definitions: &mut Map<String, Value>) -> Vec<Value> {
    let of = |kind: &str| json!({ "type": kind });
    let list = |items: Vec<Value>| json!({ "type": "array", "items": { "anyOf": items } });
    match shape {
        Shape::Text => vec![of("string")],
        Shape::OneOf(words) => vec![json!({ "enum": words })],
        Shape::Truth | Shape::Present => vec![of("boolean")],
        Shape::Number(bounds) => vec![number(*bounds)],
        Shape::Stat(bounds) => vec![number(*bounds), of("string")],
        Shape::Amount => vec![of("number"), of("string")],
        Shape::Script | Shape::Value | Shape::Declared => vec![of("string"), of("number"), of("boolean"), of("array")],
        // It has the keys of a variant, whose definition it lies inside.
        Shape::Layer => vec![json!({ "$ref": "#/definitions/variant" })],
        Shape::Added(shape) => forms(shape, definitions),
        Shape::Layers => vec![of("string"), list(vec![of("string")])],
        Shape::List(item) => vec![list(forms(item, definitions))],
        Shape::Map(naming, each) => {
            let mut table = json!({ "type": "object", "additionalProperties": entry(each, definitions) });
            if let (Shape::Record(Record { noun: "ship" | "creature", .. }), Some(forms)) =
                (each, table["additionalProperties"]["anyOf"].as_array_mut())
            {
                let about = "Under `columns`, the keys that the other lists give; or a stat block's value for each.";
                forms.push(json!({ "type": "array", "description": about }));
            }
            if *naming == Naming::Word {
                table["propertyNames"] = json!({ "pattern": "^([A-Za-z_][A-Za-z0-9_]*|[*])$" });
            }
            [table].into_iter().chain(matches!(each, Shape::Present).then(|| list(vec![of("string")]))).collect()
        }
        Shape::Record(keys) => {
            let name = keys.noun.replace(' ', "_");
            if !definitions.contains_key(&name) {
                let definition = record(keys, definitions);
                definitions.insert(name.clone(), definition);
            }
            let short = keys.short.and_then(|key| shape.under(key));
            let mut all = short.map_or(Vec::new(), |short| forms(short, definitions));
            all.push(json!({ "$ref": format!("#/definitions/{name}") }));
            all
        }
    }
}

fn number(Bounds { low, high, whole }: Bounds) -> Value {
    let mut schema = json!({ "type": if whole { "integer" } else { "number" } });
    for (key, bound) in [("minimum", low), ("maximum", high)].into_iter().filter(|(_, bound)| bound.is_finite()) {
        schema[key] = if whole { (bound as u64).into() } else { bound.into() };
    }
    schema
}
