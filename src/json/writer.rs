//! Writes the same bytes as serde_json, but does not search a field's name for what to escape, and copies
//! [`Written`](super::Written) parts whole.

use serde::ser::{self, Error as _, Impossible, Serialize, Serializer};
use serde_json::Error;

/// Of a struct's field.
const LONGEST_NAME: usize = 60;

/// Adds `value` to `text`.
pub fn write(value: &impl Serialize, text: &mut Vec<u8>) {
    value.serialize(Writer(text)).expect("an answer can be written as JSON");
}

struct Writer<'a>(&'a mut Vec<u8>);

/// A list or an object. A comma comes before each part, and at the end the first gives way to the opening bracket.
struct Open<'a> {
    text: &'a mut Vec<u8>,
    start: usize,
    brackets: [u8; 2],
}

type Done = Result<(), Error>;

impl<'a> Writer<'a> {
    #[inline]
    fn open(self, brackets: &[u8; 2]) -> Result<Open<'a>, Error> {
        Ok(Open { start: self.0.len(), text: self.0, brackets: *brackets })
    }

    #[inline]
    fn copy(self, bytes: &[u8]) -> Done {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

/// Whether no byte needs an escape. It tests eight at once.
fn is_plain(text: &[u8]) -> bool {
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    // A byte that is less than `bound` borrows its top bit.
    let has_below = |word: u64, bound: u8| word.wrapping_sub(EACH * u64::from(bound)) & !word & (EACH << 7) != 0;
    let has = |word: u64, byte: u8| has_below(word ^ (EACH * u64::from(byte)), 1);
    let is_plain = |word: u64| !(has_below(word, b' ') | has(word, b'"') | has(word, b'\\'));
    // The last word may overlap the one before, and a short text is filled out with spaces.
    let last = match (text.last_chunk(), text.first_chunk().zip(text.last_chunk())) {
        (Some(&word), _) => u64::from_ne_bytes(word),
        (_, Some((&a, &b))) => u64::from(u32::from_ne_bytes(a)) << 32 | u64::from(u32::from_ne_bytes(b)),
        _ => text.iter().fold(EACH * u64::from(b' '), |word, &byte| word << 8 | u64::from(byte)),
    };
    is_plain(last) && text.as_chunks().0.iter().all(|&word| is_plain(u64::from_ne_bytes(word)))
}

macro_rules! whole_numbers {
    ($($method:ident: $kind:ty),*) => {
        $(#[inline]
        fn $method(self, number: $kind) -> Done {
            match u8::try_from(number) {
                Ok(digit @ 0..=9) => self.copy(&[b'0' + digit]),
                Ok(small @ 10..=99) => self.copy(&[b'0' + small / 10, b'0' + small % 10]),
                _ => serde_json::to_writer(self.0, &number),
            }
        })*
    };
}

macro_rules! as_serde_json_does {
    ($($method:ident: $kind:ty),*) => {
        $(#[inline]
        fn $method(self, value: $kind) -> Done {
            serde_json::to_writer(self.0, &value)
        })*
    };
}

impl<'a> Serializer for Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    whole_numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    whole_numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    as_serde_json_does!(serialize_f32: f32, serialize_f64: f64, serialize_char: char);

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_bool(self, flag: bool) -> Done {
        if flag { self.copy(b"true") } else { self.copy(b"false") }
    }

    #[inline]
    fn serialize_bytes(self, written: &[u8]) -> Done {
        self.copy(written)
    }

    fn serialize_str(self, text: &str) -> Done {
        if !is_plain(text.as_bytes()) {
            return serde_json::to_writer(self.0, text);
        }
        self.0.push(b'"');
        self.0.extend_from_slice(text.as_bytes());
        self.copy(b"\"")
    }

    fn serialize_unit(self) -> Done {
        self.copy(b"null")
    }

    fn serialize_none(self) -> Done {
        self.serialize_unit()
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Done {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(b"[]")
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a>, Error> {
        self.open(b"[]")
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a>, Error> {
        self.open(b"{}")
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Open<'a>, Error> {
        self.open(b"{}")
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(self, name: &str, _: u32, _: &str, _: &T) -> Done {
        unused(name)
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Impossible<(), Error>, Error> {
        unused(name)
    }

    fn serialize_tuple_variant(self, name: &str, _: u32, _: &str, _: usize) -> Result<Impossible<(), Error>, Error> {
        unused(name)
    }

    fn serialize_struct_variant(self, name: &str, _: u32, _: &str, _: usize) -> Result<Impossible<(), Error>, Error> {
        unused(name)
    }
}

fn unused<T>(name: &str) -> Result<T, Error> {
    Err(Error::custom(format!("{name} has a form that no answer uses; make it a struct, or an untagged enum")))
}

impl Open<'_> {
    #[inline(always)]
    fn part<T: ?Sized + Serialize>(&mut self, before: &[u8], value: &T) -> Done {
        self.text.extend_from_slice(before);
        value.serialize(Writer(self.text))
    }

    #[inline]
    fn close(self) -> Done {
        match self.text.get_mut(self.start) {
            Some(comma) => *comma = self.brackets[0],
            None => self.text.push(self.brackets[0]),
        }
        self.text.push(self.brackets[1]);
        Ok(())
    }
}

macro_rules! open {
    ($($kind:ident { $($methods:tt)* })*) => {
        $(impl ser::$kind for Open<'_> {
            type Ok = ();
            type Error = Error;

            $($methods)*

            #[inline]
            fn end(self) -> Done {
                self.close()
            }
        })*
    };
}

open! {
    SerializeSeq {
        #[inline]
        fn serialize_element<T: ?Sized + Serialize>(&mut self, item: &T) -> Done {
            self.part(b",", item)
        }
    }
    SerializeTuple {
        fn serialize_element<T: ?Sized + Serialize>(&mut self, item: &T) -> Done {
            self.part(b",", item)
        }
    }
    SerializeMap {
        fn serialize_key<T: ?Sized + Serialize>(&mut self, key: &T) -> Done {
            self.part(b",", key)?;
            if self.text.ends_with(b"\"") { Ok(()) } else { Err(Error::custom("an answer's keys are text")) }
        }

        fn serialize_value<T: ?Sized + Serialize>(&mut self, value: &T) -> Done {
            self.part(b":", value)
        }
    }
    SerializeStruct {
        // Inlined, `before` is a constant, and is copied in a step or two.
        #[inline(always)]
        fn serialize_field<T: ?Sized + Serialize>(&mut self, name: &'static str, value: &T) -> Done {
            let (mut before, end) = ([b'"'; LONGEST_NAME + 4], name.len() + 3);
            before[2..end - 1].copy_from_slice(name.as_bytes());
            (before[0], before[end]) = (b',', b':');
            self.part(&before[..=end], value)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::{Json, Written};

    #[derive(serde::Serialize)]
    struct Answer {
        empty: [(); 0],
        absent: Option<u8>,
        pair: (i8, char),
        part: Written,
    }

    #[test]
    fn it_writes_what_serde_json_writes() {
        // Each character at each place, in texts of each length that is tested in its own way.
        let around = (0..18).flat_map(|length| (0..=length).map(move |at| ("a".repeat(at), ",".repeat(length - at))));
        let texts: Vec<String> = around
            .flat_map(|(before, after)| {
                ('\0'..='\u{a2}').chain(['×', '🎲']).map(move |c| format!("{before}{c}{after}"))
            })
            .collect();
        let numbers = json!([0, 9, 10, 99, 100, -1, 255, 256, i64::MIN, u64::MAX, 1.0, -0.0, 1e-18, 1e300, 0.1 + 0.2]);
        let value = json!({"texts": texts, "numbers": numbers, "\"\n": [[], {}, [[]], null, true, false], "": ","});
        let answer = Answer { empty: [], absent: None, pair: (-3, '"'), part: Written::of(&value) };
        assert_eq!(answer.part.bytes(), value.to_string().as_bytes());
        assert_eq!(Written::of(&answer).bytes(), serde_json::to_vec(&answer).unwrap());
        assert_eq!(Value::from(Json::from(&value)).to_string(), value.to_string());
    }
}
