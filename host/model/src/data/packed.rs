//! An entry as it is kept between uses. As a tree of nodes it would take eight times the room.

use super::{Entry, Node, Sort, Toml};

#[derive(Debug)]
pub struct PackedEntry {
    pub sort: Sort,
    pub name: String,
    pub line: usize,
    /// As postcard: each member's name, and then its value as bytes, which can be passed over.
    members: Box<[u8]>,
}

impl From<Entry> for PackedEntry {
    fn from(Entry { sort, name, node }: Entry) -> Self {
        let (mut members, mut value) = (Vec::with_capacity(2048), Vec::with_capacity(1024));
        for (name, node) in node.entries() {
            value.clear();
            let packed = postcard::to_io(node, &mut value).map(drop);
            packed
                .and_then(|()| postcard::to_io(&(name, value.len()), &mut members))
                .expect("it is plain data");
            members.extend_from_slice(&value);
        }
        Self { sort, name, line: node.line, members: members[..].into() }
    }
}

impl PackedEntry {
    pub fn unpack(&self) -> Entry {
        let members = self.members().map(|(name, value)| (name.into(), decode(value)));
        let node = Node { line: self.line, value: Toml::Table(members.collect()) };
        Entry { sort: self.sort, name: self.name.clone(), node }
    }

    /// One member, without unpacking the others.
    pub fn get(&self, name: &str) -> Option<Node> {
        self.members().find(|it| it.0 == name).map(|(_, value)| decode(value))
    }

    fn members(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let mut rest = &self.members[..];
        std::iter::from_fn(move || {
            let member;
            (member, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(member)
        })
    }
}

fn decode(value: &[u8]) -> Node {
    postcard::from_bytes(value).expect("it was packed by this process")
}
