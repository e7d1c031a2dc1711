//! Finds a message's id and envelope in a stream of bytes of any length, in bounded memory.

use serde_json::Value;

use crate::input::json;

const ENVELOPE_BYTES: usize = 64 << 10;
pub(super) const ID_BYTES: usize = 1 << 10;
const KEY_BYTES: usize = 16;

#[derive(Default)]
pub(super) struct Skim {
    /// The message with `{}` in place of its arguments.
    envelope: Vec<u8>,
    id: Vec<u8>,
    /// The start of the last string, which is a key if a colon follows.
    key: Vec<u8>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    in_id: bool,
    in_arguments: bool,
}

fn push(buffer: &mut Vec<u8>, byte: u8, limit: usize) {
    if buffer.len() < limit {
        buffer.push(byte);
    }
}

impl Skim {
    pub fn feed(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.byte(byte));
    }

    fn byte(&mut self, byte: u8) {
        let is_structure = !self.in_string;
        if is_structure && matches!(byte, b',' | b'}') {
            self.in_id &= self.depth != 1;
            self.in_arguments &= self.depth != 2;
        }
        if self.in_id {
            push(&mut self.id, byte, ID_BYTES);
        }
        let is_padding = is_structure && byte.is_ascii_whitespace();
        if !self.in_arguments && !is_padding {
            push(&mut self.envelope, byte, ENVELOPE_BYTES);
        }
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.in_string => {
                self.is_escaped = true;
                push(&mut self.key, byte, KEY_BYTES);
            }
            b'"' if self.in_string => self.in_string = false,
            _ if self.in_string => push(&mut self.key, byte, KEY_BYTES),
            b'"' => {
                self.in_string = true;
                self.key.clear();
            }
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            b':' if self.depth == 1 && self.key == b"id" => {
                self.in_id = true;
                self.id.clear();
            }
            b':' if self.depth == 2 && self.key == b"arguments" && !self.in_arguments => {
                self.in_arguments = true;
                b"{}".iter().for_each(|&byte| push(&mut self.envelope, byte, ENVELOPE_BYTES));
            }
            _ => {}
        }
    }

    pub fn id(&self) -> Option<Value> {
        json::parse(&self.id).ok().filter(|id| id.is_string() || id.is_number())
    }

    pub fn envelope(&self) -> Option<Value> {
        json::parse(&self.envelope).ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_id_is_found_after_arguments_that_hold_others() {
        let mut skim = Skim::default();
        for piece in
            [r#"{"params": {"argum"#, r#"ents": {"id": 1, "t": "\"}, \"id\": 2"}, "name": "x"}, "id": "la"#, r#"st"}"#]
        {
            skim.feed(piece.as_bytes());
        }
        assert_eq!(skim.id(), Some(json!("last")));
        assert_eq!(skim.envelope(), Some(json!({"params": {"arguments": {}, "name": "x"}, "id": "last"})));
    }
}
