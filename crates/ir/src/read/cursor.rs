//! Tokens: words, names, numbers, strings and brackets, between spaces and comments.

use std::borrow::Cow;

use super::{Parsed, malformed};

/// A position in the text. Each method first skips spaces and comments.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    offset: usize,
}

/// The bytes of keywords, numbers and unquoted names.
const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_' | b'+');
        byte += 1;
    }
    table
};

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset }
    }

    /// The offset just after the last token that was taken.
    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The offset of the next token.
    pub(super) fn here(&mut self) -> usize {
        self.peek();
        self.offset
    }

    /// The text from `start` to the end of the last token.
    pub(super) fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.offset).unwrap_or_default()
    }

    /// The unread bytes, spaces included.
    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.offset..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.offset += bytes;
    }

    /// The first byte of the next token.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.offset)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.offset += 1,
                b';' | b'/' if self.skip_comment() => {}
                byte => return Some(byte),
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        let length = match rest {
            [b';', ..] => memchr::memchr2(b'\n', b'\r', rest),
            [b'/', b'*', inside @ ..] => memchr::memmem::find(inside, b"*/").map(|at| at + 4),
            _ => return false,
        };
        self.offset += length.unwrap_or(rest.len());
        true
    }

    /// Whether the keyword occurs anywhere in this item, from the line of the cursor on.
    pub(super) fn mentions(&self, keyword: &str) -> bool {
        let line = self.text[..self.offset].rfind('\n').map_or(0, |end| end + 1);
        let mut cursor = Self::new(self.text, line);
        while cursor.peek_word() != keyword {
            let skipped = match cursor.peek() {
                Some(sigil @ (b'%' | b'@')) => cursor.name(sigil).map(drop),
                _ => cursor.skip_token(),
            };
            if skipped.is_err() {
                return false;
            }
        }
        true
    }

    /// Whether the next token is on the line of the last one.
    pub(super) fn continues_line(&self) -> bool {
        let next = self.rest().iter().find(|byte| !matches!(byte, b' ' | b'\t'));
        !matches!(next, None | Some(b'\r' | b'\n' | b';'))
    }

    #[inline]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.offset += usize::from(found);
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { self.expected(&format!("`{}`", char::from(byte))) }
    }

    /// The error for finding the next token in place of `wanted`.
    #[cold]
    pub(super) fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        let offset = self.here();
        let rest = self.text.get(offset..).unwrap_or_default();
        let token = rest.split_whitespace().next().unwrap_or_default();
        let token: String = token.chars().take(40).flat_map(char::escape_debug).collect();
        match token.as_str() {
            "" => malformed(offset, format!("expected {wanted}, found the end")),
            _ => malformed(offset, format!("expected {wanted}, found `{token}`")),
        }
    }

    /// The next keyword or number; empty if something else comes next.
    #[inline]
    pub(super) fn peek_word(&mut self) -> &'a str {
        self.peek();
        self.adjacent_word()
    }

    #[inline]
    fn adjacent_word(&self) -> &'a str {
        let length = self.rest().iter().take_while(|&&byte| WORD_BYTES[usize::from(byte)]).count();
        self.text.get(self.offset..self.offset + length).unwrap_or_default()
    }

    #[inline]
    pub(super) fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.offset += word.len();
        word
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek_word() == word;
        self.offset += if found { word.len() } else { 0 };
        found
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// A decimal count, which saturates so that a limit can be checked afterwards.
    #[inline]
    pub(super) fn count(&mut self) -> Parsed<usize> {
        self.peek();
        let digits = self.rest().iter().take_while(|byte| byte.is_ascii_digit());
        let (length, value) = digits.fold((0, 0_usize), |(length, value), digit| {
            (length + 1, value.saturating_mul(10).saturating_add(usize::from(digit - b'0')))
        });
        self.offset += length;
        if length == 0 { self.expected("a number") } else { Ok(value) }
    }

    /// A string without its quotes, still escaped.
    pub(super) fn string(&mut self) -> Parsed<&'a str> {
        self.expect(b'"')?;
        let start = self.offset;
        let Some(length) = memchr::memchr(b'"', self.rest()) else {
            return malformed(start, "this string has no closing quote");
        };
        self.offset += length + 1;
        Ok(&self.text[start..start + length])
    }

    /// The name after `sigil`, without quotes but still escaped.
    #[inline]
    pub(super) fn name(&mut self, sigil: u8) -> Parsed<&'a str> {
        self.expect(sigil)?;
        if self.rest().first() == Some(&b'"') {
            return self.string();
        }
        let name = self.adjacent_word();
        self.offset += name.len();
        if name.is_empty() { self.expected("a name") } else { Ok(name) }
    }

    /// A block's label with its colon, if one comes next.
    pub(super) fn label(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        let label = if ahead.peek()? == b'"' { ahead.string().ok()? } else { ahead.word() };
        (!label.is_empty() && ahead.rest().first() == Some(&b':')).then(|| {
            self.offset = ahead.offset + 1;
            label
        })
    }

    /// Skips a word, a string or one other character.
    pub(super) fn skip_token(&mut self) -> Parsed<()> {
        match self.peek() {
            None => return self.expected("more"),
            Some(b'"') => _ = self.string()?,
            Some(_) if !self.word().is_empty() => {}
            Some(_) => {
                let next = self.text.get(self.offset..).and_then(|rest| rest.chars().next());
                self.offset += next.map_or(1, char::len_utf8);
            }
        }
        Ok(())
    }

    /// Skips one token, or a bracket with all that it encloses.
    pub(super) fn skip_group(&mut self) -> Parsed<()> {
        let (start, mut depth) = (self.here(), 0_usize);
        loop {
            match self.peek() {
                Some(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Some(b')' | b']' | b'}' | b'>') if depth == 0 => return self.expected("more"),
                Some(b')' | b']' | b'}' | b'>') => depth -= 1,
                None if depth > 0 => return malformed(start, "this bracket is never closed"),
                _ => {}
            }
            self.skip_token()?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Moves to the next `byte` outside comments and strings.
    pub(super) fn skip_to(&mut self, byte: u8) -> Option<()> {
        loop {
            let rest = self.rest();
            let stop = memchr::memchr3(byte, b';', b'"', rest)?;
            self.offset += memchr::memchr(b'/', &rest[..stop]).unwrap_or(stop);
            if self.rest().first() == Some(&byte) {
                return Some(());
            }
            if !self.skip_comment() {
                self.skip_token().ok()?;
            }
        }
    }

    /// Moves past the brace that closes the one just taken. Bodies are most of a file, so this
    /// searches instead of reading tokens.
    pub(super) fn skip_braced(&mut self) -> Option<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            let mut inside = *self;
            self.skip_to(b'}')?;
            inside.text = &self.text[..self.offset];
            while inside.skip_to(b'{').is_some() {
                inside.offset += 1;
                depth += 1;
            }
            self.offset += 1;
            depth -= 1;
        }
        Some(())
    }
}

/// Each name with this sigil outside comments and strings, still escaped, and the sigil's offset.
pub(super) fn names_in(text: &str, sigil: u8) -> impl Iterator<Item = (usize, &str)> {
    let mut cursor = Cursor::new(text, 0);
    std::iter::from_fn(move || {
        loop {
            cursor.skip_to(sigil)?;
            let start = cursor.offset();
            if let Ok(name) = cursor.name(sigil) {
                return Some((start, name));
            }
        }
    })
}

/// Replaces each `\xx` of a quoted name by its byte.
pub(super) fn unescape(name: &str) -> Cow<'_, str> {
    if !name.contains('\\') {
        return name.into();
    }
    String::from_utf8_lossy(&unescaped_bytes(name)).into_owned().into()
}

/// The bytes that a quoted string stands for.
pub(super) fn unescaped_bytes(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    while let Some((&first, after)) = rest.split_first() {
        let code = after.first().and_then(digit).zip(after.get(1).and_then(digit));
        let (byte, length) = match (first, code) {
            (b'\\', Some((high, low))) => ((high * 16 + low) as u8, 3),
            (b'\\', None) if after.first() == Some(&b'\\') => (first, 2),
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}
