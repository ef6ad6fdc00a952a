//! As much of Luau's grammar as it takes to find the names in a script, and its loops over tables.

/// The global that every `for ... in` is made to go through.
pub const ITERATE: &str = "__iterate";

#[derive(Clone, Copy)]
pub struct Name<'s> {
    pub text: &'s str,
    pub offset: usize,
    /// It follows a `.` or a `:`.
    pub is_member: bool,
    /// How many brackets are open around it.
    depth: usize,
}

/// The names and keywords outside comments and strings. Luau itself reports bad syntax.
pub fn names(source: &str) -> Vec<Name<'_>> {
    let (bytes, mut at, mut names) = (source.as_bytes(), 0, Vec::new());
    // For each open bracket, whether it is that of an interpolated string.
    let (mut open, mut is_member) = (Vec::new(), false);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let word =
            || rest.iter().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_').count();
        let length = match byte {
            b'-' if let Some(comment) = rest.strip_prefix(b"--") => {
                let line = || comment.iter().take_while(|it| !b"\r\n".contains(it)).count();
                at += 2 + long_bracket(comment).unwrap_or_else(line);
                continue;
            }
            _ if byte.is_ascii_whitespace() => {
                at += 1;
                continue;
            }
            b'[' if let Some(length) = long_bracket(rest) => length,
            b'"' | b'\'' => string(rest, &[byte]),
            b'`' | b'}' if byte == b'`' || open.pop() == Some(true) => {
                let length = string(rest, b"`{");
                open.extend((length > 1 && rest[length - 1] == b'{').then_some(true));
                length
            }
            b'(' | b'[' | b'{' => {
                open.push(false);
                1
            }
            b')' | b']' => {
                open.pop();
                1
            }
            b'.' | b':' => rest.iter().take_while(|&&it| it == byte).count(),
            b'0'..=b'9' => word(),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                let text = &source[at..at + word()];
                names.push(Name { text, offset: at, is_member, depth: open.len() });
                text.len()
            }
            _ => 1,
        };
        is_member = length == 1 && b".:".contains(&byte);
        at += length;
    }
    names
}

/// The length of a `[==[ ... ]==]` at the start.
fn long_bracket(bytes: &[u8]) -> Option<usize> {
    let level = |from: usize| bytes[from..].iter().take_while(|&&it| it == b'=').count();
    let opened = (bytes.first() == Some(&b'[')).then(|| level(1))?;
    if bytes.get(1 + opened) != Some(&b'[') {
        return None;
    }
    let closes = |&at: &usize| {
        bytes[at] == b']' && level(at + 1) == opened && bytes.get(at + 1 + opened) == Some(&b']')
    };
    Some((opened + 2..bytes.len()).find(closes).map_or(bytes.len(), |at| at + opened + 2))
}

/// The length of a string, with the character that opens it and the one that ends it.
fn string(bytes: &[u8], ends: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = bytes.get(at) {
        at += match byte {
            _ if ends.contains(byte) => return at + 1,
            b'\\' if bytes[at + 1..].starts_with(b"u{") => 3,
            b'\\' => 2,
            _ => 1,
        };
    }
    bytes.len()
}

/// Turns each `in X do` into `in __iterate(X) do`, on the same lines. Luau has no other hook for the
/// order of a loop, and its own order can depend on addresses.
pub fn with_ordered_loops(source: &str, names: &[Name]) -> String {
    let (mut out, mut copied) = (String::with_capacity(source.len() + 256), 0);
    // For each loop whose `do` is yet to come: its depth, and whether it has an `in`.
    let mut heads: Vec<(usize, bool)> = Vec::new();
    for name in names {
        let mut insert = |offset: usize, pieces: &[&str]| {
            out.push_str(&source[copied..offset]);
            out.extend(pieces.iter().copied());
            copied = offset;
        };
        match (name.text, heads.last_mut()) {
            ("for" | "while", _) => heads.push((name.depth, false)),
            ("in", Some((_, has_in))) => {
                *has_in = true;
                insert(name.offset + 2, &[" ", ITERATE, "("]);
            }
            ("do", Some(&mut (depth, has_in))) if depth == name.depth => {
                heads.pop();
                if has_in {
                    insert(name.offset, &[") "]);
                }
            }
            _ => {}
        }
    }
    out + &source[copied..]
}
