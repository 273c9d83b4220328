//! A settings file as a lossless tree, in which only our own entries ever change.

use std::path::PathBuf;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::{Error, HookFile};
use crate::platform;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

pub struct Document<'a> {
    file: &'a HookFile,
    text: &'a str,
    root: CstRootNode,
}

/// A group that holds one of our handlers.
struct Entry {
    event: String,
    property: CstObjectProp,
    list: CstArray,
    node: CstNode,
    group: Value,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a HookFile, text: &'a str) -> Result<Document<'a>, Error> {
        let json = text.trim_start_matches(BYTE_ORDER_MARK);
        let malformed = |line, problem| Error::Malformed { path: file.path.clone(), line, problem };
        let options = ParseOptions { allow_comments: file.allows_comments, ..strict() };
        let root = CstRootNode::parse(json, &options)
            .map_err(|error| malformed(error.line_display(), error.kind().to_string()))?;
        let document = Document { file, text, root };
        document.check_shape()?;
        Ok(document)
    }

    /// The text with exactly these entries of ours, each an event and its group.
    pub fn with_entries(self, wanted: &[(&str, Value)]) -> Result<String, Error> {
        let found = self.our_entries();
        if let Some(edited) = found.iter().find(|entry| !self.is_as_written(&entry.group)) {
            let (path, event) = (self.file.path.clone(), edited.event.clone());
            return Err(Error::HandEdited { path, line: line_of(&edited.node), event });
        }
        let mut missing: Vec<_> = wanted.iter().collect();
        let mut stale = Vec::new();
        for entry in found {
            match missing.iter().position(|(event, group)| *event == entry.event && *group == entry.group) {
                Some(index) => drop(missing.remove(index)),
                None => stale.push(entry),
            }
        }
        for (event, group) in &missing {
            let list = self.root.object_value_or_set().object_value_or_set("hooks").array_value_or_set(event);
            // In the old one's place, since Codex trusts the entries after it by theirs.
            match stale
                .iter()
                .find(|entry| entry.event == *event)
                .and_then(|entry| entry.node.element_index())
            {
                Some(index) => list.insert(index, input(group)),
                None => list.append(input(group)),
            };
        }
        let has_removed = !stale.is_empty();
        for entry in stale {
            entry.node.remove();
            if entry.list.elements().is_empty() {
                entry.property.remove();
            }
        }
        if has_removed && self.hooks().is_some_and(|hooks| hooks.properties().is_empty()) {
            self.root
                .object_value()
                .and_then(|root| root.get("hooks"))
                .into_iter()
                .for_each(CstObjectProp::remove);
        }
        let mark = if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        Ok(format!("{mark}{}", self.root))
    }

    pub fn entries(&self) -> Vec<(String, Option<PathBuf>)> {
        let program = |entry: &Entry| self.our_handler(&entry.group).and_then(platform::hook_program);
        self.our_entries().iter().map(|entry| (entry.event.clone(), program(entry))).collect()
    }

    pub fn value(&self) -> Option<Value> {
        self.root.value()?.to_serde_value()
    }

    fn hooks(&self) -> Option<CstObject> {
        self.root.object_value()?.object_value("hooks")
    }

    fn check_shape(&self) -> Result<(), Error> {
        let refuse = |node: &CstNode, problem: String| {
            Err(Error::Malformed { path: self.file.path.clone(), line: line_of(node), problem })
        };
        let Some(root) = self.root.value() else { return Ok(()) };
        let Some(settings) = root.as_object() else {
            return refuse(&root, "The settings are not an object".into());
        };
        let named = |object: &CstObject, name: &str| -> Vec<CstNode> {
            let properties = object.properties().into_iter();
            properties
                .filter(|property| name_of(property) == name)
                .filter_map(|property| property.value())
                .collect()
        };
        // The agent would read the last of two, and we would write to the first.
        let hooks = match &named(&settings, "hooks")[..] {
            [] => return Ok(()),
            [only] => match only.as_object() {
                Some(hooks) => hooks,
                None => return refuse(only, "\"hooks\" is not an object".into()),
            },
            [_, second, ..] => return refuse(second, "\"hooks\" appears twice".into()),
        };
        for event in hooks.properties().iter().map(name_of) {
            let event_shown = beckon_core::text::one_line(&event, 60);
            match &named(&hooks, &event)[..] {
                [only] if only.as_array().is_none() => {
                    return refuse(only, format!("\"{event_shown}\" is not a list"));
                }
                [_, second, ..] => return refuse(second, format!("\"{event_shown}\" appears twice")),
                _ => {}
            }
        }
        Ok(())
    }

    fn our_entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for property in self.hooks().iter().flat_map(CstObject::properties) {
            let Some(list) = property.array_value() else { continue };
            for node in list.elements() {
                let group = node.to_serde_value().unwrap_or_default();
                if self.our_handler(&group).is_some() {
                    let (event, property, list) = (name_of(&property), property.clone(), list.clone());
                    entries.push(Entry { event, property, list, node, group });
                }
            }
        }
        entries
    }

    fn our_handler<'g>(&self, group: &'g Value) -> Option<&'g Value> {
        group["hooks"].as_array()?.iter().find(|handler| {
            let arguments = handler["args"].as_array().into_iter().flatten();
            let words: Vec<&str> =
                [&handler["command"]].into_iter().chain(arguments).filter_map(Value::as_str).collect();
            let line = words.join(" ").to_lowercase().replace(['\'', '"'], "");
            let before_hook =
                line.split_once(&format!(" hook {}", self.file.agent)).map(|(before, _)| before);
            // Other tools have a `hook claude` command too.
            let program = before_hook.and_then(|before| before.rsplit(['/', '\\']).next());
            program.is_some_and(|program| program.contains("beckon"))
        })
    }

    /// Whether some version of setup, run from some path, could have written this group.
    fn is_as_written(&self, group: &Value) -> bool {
        let handler = &group["hooks"][0];
        let Some(program) = platform::hook_program(handler) else { return false };
        let mut written = platform::hook_handler(&program.to_string_lossy(), self.file.agent);
        if handler["timeout"] == super::WAITING_TIMEOUT_SECONDS {
            written["timeout"] = handler["timeout"].clone();
        }
        *group == json!({"hooks": [written]})
    }
}

fn strict() -> ParseOptions {
    ParseOptions {
        allow_comments: false,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_extended_string_escapes: false,
        allow_non_finite_numbers: false,
    }
}

fn name_of(property: &CstObjectProp) -> String {
    property.name().and_then(|name| name.decoded_value().ok()).unwrap_or_default()
}

fn line_of(node: &CstNode) -> usize {
    let around = std::iter::once(node.clone()).chain(node.ancestors().map(CstNode::from));
    let before = around.flat_map(|node| node.previous_siblings().collect::<Vec<_>>());
    1 + before.map(|sibling| sibling.to_string().matches('\n').count()).sum::<usize>()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}
