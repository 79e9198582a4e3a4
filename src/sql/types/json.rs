//! The JSON form of a type, in which types travel to and from Python.

use serde_json::{Value as Json, json};

use super::{DataType, StructField};
use crate::error::{Result, SparkError};

impl DataType {
    /// Reads JSON, or else DDL.
    pub fn parse(text: &str) -> Result<Self> {
        match serde_json::from_str(text) {
            Ok(json @ (Json::Object(_) | Json::String(_))) => Self::from_json(&json),
            _ => Self::from_ddl(text),
        }
    }

    pub fn json(&self) -> String {
        self.to_json().to_string()
    }

    pub(super) fn to_json(&self) -> Json {
        match self {
            Self::Array(element, nulls) => {
                json!({"type": "array", "elementType": element.to_json(), "containsNull": nulls})
            }
            Self::Map(key, value, nulls) => {
                json!({"type": "map", "keyType": key.to_json(), "valueType": value.to_json(), "valueContainsNull": nulls})
            }
            Self::Struct(fields) => {
                json!({"type": "struct", "fields": fields.iter().map(field_to_json).collect::<Vec<_>>()})
            }
            Self::Vector | Self::Matrix => {
                let [class, python] =
                    ["org.apache.spark", "pyspark"].map(|root| format!("{root}.ml.linalg.{self:?}UDT"));
                let stored = Self::Struct(self.fields().into()).to_json();
                json!({"type": "udt", "class": class, "pyClass": python, "sqlType": stored})
            }
            flat => flat.type_name().into(),
        }
    }

    fn from_json(json: &Json) -> Result<Self> {
        let nullable = |key: &str| json[key].as_bool().unwrap_or(true);
        match (json.as_str(), json["type"].as_str(), json["fields"].as_array()) {
            (Some(name), ..) => Self::from_ddl(name),
            (_, Some("array"), _) => Ok(Self::array(Self::from_json(&json["elementType"])?, nullable("containsNull"))),
            (_, Some("map"), _) => {
                let (key, value) = (Self::from_json(&json["keyType"])?, Self::from_json(&json["valueType"])?);
                Ok(Self::map(key, value, nullable("valueContainsNull")))
            }
            (_, Some("struct"), Some(fields)) => {
                Ok(Self::Struct(fields.iter().map(field_from_json).collect::<Result<_>>()?))
            }
            (_, Some("udt"), _) => match json["pyClass"].as_str() {
                Some("pyspark.ml.linalg.VectorUDT") => Ok(Self::Vector),
                Some("pyspark.ml.linalg.MatrixUDT") => Ok(Self::Matrix),
                _ => Err(SparkError::unsupported("user-defined types other than pyspark.ml's vectors and matrices")),
            },
            _ => {
                let text = format!("{json} does not describe a data type.");
                Err(SparkError::condition("IllegalArgumentException", "INVALID_JSON_DATA_TYPE", "2203G", text))
            }
        }
    }
}

fn field_to_json(field: &StructField) -> Json {
    let metadata = field.metadata.as_deref().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(json!({}));
    json!({"name": field.name, "type": field.data_type.to_json(), "nullable": field.nullable, "metadata": metadata})
}

fn field_from_json(json: &Json) -> Result<StructField> {
    Ok(StructField {
        name: json["name"].as_str().unwrap_or_default().into(),
        data_type: DataType::from_json(&json["type"])?,
        nullable: json["nullable"].as_bool().unwrap_or(true),
        metadata: json["metadata"]
            .as_object()
            .filter(|entries| !entries.is_empty())
            .map(|_| json["metadata"].to_string()),
    })
}

/// For `#[serde(with)]` on a type that Python sends as text.
pub mod as_json {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::DataType;

    pub fn serialize<S: Serializer>(data_type: &DataType, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&data_type.json())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DataType, D::Error> {
        DataType::parse(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
