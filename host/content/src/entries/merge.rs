//! Joins two sets of changes to one entry.

use mudhost_model::{Node, Toml, data::references::has_reference, nodes::same};

/// Gives `ours` each change from `base` to `theirs`, key by key. Where both have changed one value,
/// ours stays, and its path is added to `collisions`.
pub fn merge(
    base: Option<&Node>,
    theirs: Option<&Node>,
    ours: Option<&Node>,
    collisions: &mut Vec<Vec<String>>,
) -> Option<Node> {
    if same(base, ours) || same(theirs, ours) {
        return theirs.cloned();
    }
    let is_table = |node: &&Node| matches!(node.value, Toml::Table(_));
    let Some((theirs, ours)) = theirs.filter(is_table).zip(ours.filter(is_table)) else {
        // A file names a message where the game has its text, and that is no change.
        collisions
            .extend((!same(base, theirs) && !theirs.is_some_and(has_reference)).then(Vec::new));
        return ours.cloned();
    };
    let only_ours = ours.entries().iter().filter(|(key, _)| theirs.get(key).is_none());
    let entries = theirs.entries().iter().chain(only_ours).filter_map(|(key, _)| {
        let first = collisions.len();
        let base = base.and_then(|base| base.get(key));
        let merged = merge(base, theirs.get(key), ours.get(key), collisions);
        collisions[first..].iter_mut().for_each(|path| path.insert(0, key.clone()));
        Some((key.clone(), merged?))
    });
    Some(Node { line: theirs.line, value: Toml::Table(entries.collect()) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use mudhost_model::nodes::{parse, to_text};

    fn merged(sides: [&str; 3]) -> (String, String) {
        let ([base, theirs, ours], mut collisions) = (sides.map(|it| parse(it).ok()), Vec::new());
        let node = merge(base.as_ref(), theirs.as_ref(), ours.as_ref(), &mut collisions);
        let paths: Vec<_> = collisions.iter().map(|path| format!("/{}", path.join("/"))).collect();
        (node.as_ref().map(to_text).unwrap_or_default(), paths.join(" "))
    }

    #[test]
    fn only_two_changes_to_one_value_collide() {
        for (sides, node, collisions) in [
            (["{a=1,b=1}", "{a=2,b=1}", "{a=1,b=3}"], "{ a = 2, b = 3 }", ""),
            (["{a=1,b=1}", "{b=1}", "{a=1}"], "{}", ""),
            (["{a=1}", "{a=2.0}", "{a=2}"], "{ a = 2.0 }", ""),
            (["{a={b=1}}", "{a={b=2,c=2}}", "{a={b=3}}"], "{ a = { b = 3, c = 2 } }", "/a/b"),
            (["{a=1}", "{a=2}", "{}"], "{}", "/a"),
            (["{a=1}", "", "{a=2}"], "{ a = 2 }", "/"),
            (["{a=1}", "{a=2}", ""], "", "/"),
            (["", "{a=1}", "{b=1}"], "{ a = 1, b = 1 }", ""),
        ] {
            assert_eq!(merged(sides), (node.into(), collisions.into()), "{sides:?}");
        }
    }
}
