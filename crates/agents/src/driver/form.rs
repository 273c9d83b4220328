//! An MCP server's form, asked as questions: a driven agent has no window of its own to show it in.

use beckon_core::request::{Question, QuestionOption, Reply, Subject};
use serde_json::{Map, Value, json};

#[derive(Debug, Clone)]
pub struct Form {
    intro: String,
    fields: Vec<Field>,
}

#[derive(Debug, Clone)]
struct Field {
    name: String,
    label: String,
    /// Its JSON Schema type.
    kind: String,
    /// Each label with its value; null leaves the field out.
    options: Vec<(String, Value)>,
}

const ACCEPT: &str = "Accept";

impl Form {
    /// With no fields in `schema`, the server only wants a yes or a no.
    pub fn new(server: &str, message: &str, schema: &Value) -> Form {
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        let properties = schema["properties"].as_object().into_iter().flatten();
        Form {
            intro: format!("The MCP server {server} asks: {message}"),
            fields: properties.map(|(name, schema)| Field::new(name, schema, is_required(name))).collect(),
        }
    }

    pub fn subject(&self) -> Subject {
        let mut questions: Vec<Question> = self.fields.iter().map(Field::question).collect();
        match questions.first_mut() {
            Some(first) => {
                first.text = format!("{} {}", beckon_core::text::sentence(&self.intro), first.text)
            }
            None => questions.push(question(self.intro.clone(), [ACCEPT, "Decline"], false)),
        }
        Subject::Questions(questions)
    }

    /// The result as MCP defines it.
    pub fn result(&self, reply: &Reply) -> Value {
        match reply {
            Reply::Answers(answers) if !self.fields.is_empty() || *answers == [[ACCEPT]] => {
                let values = self
                    .fields
                    .iter()
                    .zip(answers)
                    .map(|(field, given)| (field.name.clone(), field.value(given)));
                let content: Map<String, Value> = values.filter(|(_, value)| !value.is_null()).collect();
                json!({"action": "accept", "content": content})
            }
            _ => json!({"action": "decline"}),
        }
    }
}

impl Field {
    fn new(name: &str, schema: &Value, is_required: bool) -> Field {
        let kind = schema["type"].as_str().unwrap_or("string").to_owned();
        let mut options = match kind.as_str() {
            "boolean" => vec![("Yes".to_owned(), json!(true)), ("No".to_owned(), json!(false))],
            "array" => listed_options(&schema["items"]),
            _ => listed_options(schema),
        };
        if !is_required {
            options.push(("Leave it empty".to_owned(), Value::Null));
        }
        let title = schema["title"].as_str().unwrap_or(name);
        let label =
            schema["description"].as_str().map_or(title.to_owned(), |more| format!("{title}: {more}"));
        Field { name: name.to_owned(), label, kind, options }
    }

    fn question(&self) -> Question {
        question(
            self.label.clone(),
            self.options.iter().map(|(label, _)| label.as_str()),
            self.kind == "array",
        )
    }

    /// Typed text that does not fit stays text, for the server to refuse in its own words.
    fn value(&self, given: &[String]) -> Value {
        let mut values =
            given.iter().map(|text| match self.options.iter().find(|(label, _)| label == text) {
                Some((_, value)) => value.clone(),
                None if matches!(&*self.kind, "number" | "integer") => {
                    text.parse().map_or(json!(text), Value::Number)
                }
                None => json!(text),
            });
        if self.kind != "array" {
            return values.next().unwrap_or_default();
        }
        let chosen: Vec<Value> = values.filter(|value| !value.is_null()).collect();
        if chosen.is_empty() { Value::Null } else { chosen.into() }
    }
}

fn listed_options(schema: &Value) -> Vec<(String, Value)> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let plain = list("enum").enumerate().map(|(index, value)| (&schema["enumNames"][index], value));
    let titled = list("oneOf").chain(list("anyOf")).map(|option| (&option["title"], &option["const"]));
    let option = |(title, value): (&Value, &Value)| {
        (title.as_str().or(value.as_str()).map_or_else(|| value.to_string(), str::to_owned), value.clone())
    };
    plain.chain(titled).map(option).collect()
}

fn question<'a>(text: String, labels: impl IntoIterator<Item = &'a str>, multi_select: bool) -> Question {
    let option = |label: &str| QuestionOption { label: label.to_owned(), description: None, preview: None };
    Question { text, options: labels.into_iter().map(option).collect(), multi_select }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(given: &[&[&str]]) -> Reply {
        Reply::Answers(
            given.iter().map(|texts| texts.iter().map(|text| (*text).to_owned()).collect()).collect(),
        )
    }

    #[test]
    fn answers_go_back_as_the_types_that_the_form_wants() {
        let schema = json!({"required": ["env", "count", "sure"], "properties": {
            "env": {"type": "string", "oneOf": [{"const": "prod", "title": "Production"}]},
            "count": {"type": "integer"},
            "sure": {"type": "boolean"},
            "tags": {"type": "array", "items": {"enum": ["a", "b"]}},
            "note": {"type": "string"},
        }});
        let form = Form::new("demo", "Deploy?", &schema);
        let Subject::Questions(questions) = form.subject() else { panic!("questions") };
        assert_eq!(questions[0].text, "The MCP server demo asks: Deploy? env");
        assert_eq!(
            form.result(&answers(&[&["Production"], &["3"], &["No"], &["a", "b"], &["Leave it empty"]])),
            json!({"action": "accept", "content": {"env": "prod", "count": 3, "sure": false, "tags": ["a", "b"]}})
        );
        assert_eq!(form.result(&Reply::Deny { message: None })["action"], "decline");
    }

    #[test]
    fn a_form_without_fields_is_accepted_only_by_choosing_accept() {
        let form = Form::new("demo", "Go on?", &Value::Null);
        assert_eq!(form.result(&answers(&[&["Accept"]]))["action"], "accept");
        assert_eq!(form.result(&answers(&[&["maybe"]]))["action"], "decline");
    }
}
