//! Reads config, manifests and data as people's editors save them.

use std::{fs, io::Read, path::Path};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The largest file that is read.
pub const MAX_BYTES: u64 = 16 << 20;

/// The file's text, with `\n` line ends and no byte-order mark. The error leaves out the path.
pub fn read(path: &Path) -> Result<String, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    // Opening a named pipe would wait for ever.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err("is not a file".into());
    }
    let mut bytes = Vec::new();
    let file = fs::File::open(path).map_err(unreadable)?;
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(format!("is larger than the limit of {} MiB", MAX_BYTES >> 20));
    }
    decode(&bytes)
}

/// As [`read`], for bytes at hand.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if let [0, ..] | [_, 0, ..] = bytes {
        return Err("looks like UTF-16 without a byte-order mark; save it as UTF-8".into());
    }
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])
    else {
        if encoding != UTF_8 {
            return Err("is damaged UTF-16; save it as UTF-8".into());
        }
        let before = &bytes[..Encoding::utf8_valid_up_to(bytes)];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        return Err(format!(
            "is not UTF-8 at line {line} (Latin-1 or Windows-1252?); save it as UTF-8"
        ));
    };
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}

/// The reverse of [`decode`]: `text` with the encoding and the line ends that `old` has.
pub fn encode_like(old: &[u8], mut text: String) -> Vec<u8> {
    if old.contains(&b'\r') {
        text = text.replace('\n', "\r\n");
    }
    let Some((encoding, _)) = Encoding::for_bom(old) else { return text.into() };
    text.insert(0, '\u{feff}');
    // `encoding_rs` reads UTF-16, but does not write it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

/// The line, counted from 1, on which a byte of `text` stands.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A TOML error on one line, naming its cause where that is something pasted from a web page or
/// a word processor, which the parser's own words would not reveal.
pub fn explain(text: &str, error: &toml::de::Error) -> String {
    let offset = error.span().map_or(0, |span| span.start);
    let line = text.lines().nth(line_at(text, offset) - 1).unwrap_or_default();
    let has = |suspects: &[char]| line.split('"').step_by(2).any(|bare| bare.contains(suspects));
    let cause = if line.trim_start().starts_with("```") {
        "; remove the ``` lines, which are Markdown"
    } else if has(&['\u{a0}', '\u{202f}', '\u{200b}']) {
        "; the line has a no-break or zero-width space, so type its spaces again"
    } else if has(&['“', '”', '‘', '’']) {
        "; the line has curly quotes, where TOML takes straight ones"
    } else {
        ""
    };
    let message = error.message().trim().replace('\n', "; ");
    match error.span().and_then(|span| text.get(span)) {
        Some(key) if message == "duplicate key" => format!("duplicate key `{key}`; keep one"),
        _ => message + cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_read_the_same() {
        let utf16 = "\u{feff}a = \"é\"\r\n".encode_utf16();
        let little: Vec<u8> = utf16.clone().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = utf16.flat_map(u16::to_be_bytes).collect();
        for bytes in [&little, &big, "\u{feff}a = \"é\"\r\n".as_bytes(), "a = \"é\"\r".as_bytes()]
        {
            assert_eq!(decode(bytes).unwrap(), "a = \"é\"\n");
        }
        for bytes in [&little, &big, "\u{feff}é\r\n".as_bytes(), "é\n".as_bytes()] {
            assert_eq!(encode_like(bytes, decode(bytes).unwrap()), bytes);
        }
    }

    #[test]
    fn what_was_pasted_along_is_named() {
        let explained = |text| explain(text, &text.parse::<toml::Table>().unwrap_err());
        assert!(explained("```toml\na = 1").ends_with("which are Markdown"));
        assert!(explained("a = 1\nb\u{a0}= 2").contains("no-break"));
        assert!(explained("a = “x”").contains("curly quotes"));
        assert!(!explained("a = \"it’s\" x").contains("curly"));
    }

    #[test]
    fn a_duplicate_key_is_named() {
        for text in
            ["lamp = 1\nlamp = 2", "[entity.lamp]\n[entity.lamp]", "a = { lamp = 1, lamp = 2 }"]
        {
            let error = text.parse::<toml::Table>().unwrap_err();
            assert_eq!(explain(text, &error), "duplicate key `lamp`; keep one");
        }
    }

    #[test]
    fn other_encodings_are_refused_by_name() {
        assert!(decode(b"a = 1\nb = \"\xe9\"").unwrap_err().contains("line 2 (Latin-1"));
        assert!(decode(b"a\0=\0").unwrap_err().contains("UTF-16"));
        for cut_short in [&b"\xff\xfea\0b"[..], b"\xfe\xff\xd8\x00"] {
            assert!(decode(cut_short).unwrap_err().contains("damaged UTF-16"));
        }
    }
}
