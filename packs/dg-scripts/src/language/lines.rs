//! A script's lines, and where its blocks end. A block that is never closed ends with the script.

use super::words::after;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line<'s> {
    /// A comment, or nothing.
    Blank,
    If(&'s str),
    ElseIf(&'s str),
    Else,
    End,
    While(&'s str),
    Switch(&'s str),
    Case(&'s str),
    Default,
    Break,
    Done,
    /// What it does is known only once its variables are filled in.
    Statement(&'s str),
}

impl<'s> Line<'s> {
    /// A keyword without an expression need only start the line, so `endif` is `end`.
    fn read(text: &'s str) -> Self {
        let text = text.trim_start();
        let with = |keyword, line: fn(&'s str) -> Self| after(text, keyword).map(line);
        let alone = |keyword, line| after(text, keyword).map(|_| line);
        (text.is_empty().then_some(Self::Blank))
            .or_else(|| alone("*", Self::Blank))
            .or_else(|| with("if ", Self::If))
            .or_else(|| with("elseif ", Self::ElseIf))
            .or_else(|| alone("else", Self::Else))
            .or_else(|| alone("end", Self::End))
            .or_else(|| with("while ", Self::While))
            .or_else(|| with("switch ", Self::Switch))
            .or_else(|| with("case ", Self::Case))
            .or_else(|| alone("case", Self::Blank))
            .or_else(|| alone("default", Self::Default))
            .or_else(|| alone("break", Self::Break))
            .or_else(|| alone("done", Self::Done))
            .unwrap_or(Self::Statement(text))
    }
}

pub struct Script<'s> {
    pub lines: Vec<Line<'s>>,
    /// For each `if`, `while` and `switch`, the line that closes it, and the other way round.
    partners: Vec<Option<usize>>,
}

impl<'s> Script<'s> {
    pub fn read(source: &'s str) -> Self {
        let lines: Vec<_> = source.lines().map(Line::read).collect();
        let mut partners = vec![None; lines.len()];
        // The two sorts of block are matched apart, so they may overlap.
        let (mut ifs, mut loops) = (Vec::new(), Vec::new());
        for (at, line) in lines.iter().enumerate() {
            let opened = match line {
                Line::End => ifs.pop(),
                Line::Done => loops.pop(),
                Line::If(_) => {
                    ifs.push(at);
                    None
                }
                Line::While(_) | Line::Switch(_) => {
                    loops.push(at);
                    None
                }
                _ => None,
            };
            if let Some(opened) = opened {
                (partners[opened], partners[at]) = (Some(at), Some(opened));
            }
        }
        Self { lines, partners }
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners[at]
    }

    /// The lines after `from`, without the `if` blocks among them.
    pub fn beside_ifs(&self, from: usize) -> impl Iterator<Item = (usize, Line<'s>)> {
        self.beside(from, |line| matches!(line, Line::If(_)))
    }

    /// The lines after `from`, without the `while` and `switch` blocks among them.
    pub fn beside_loops(&self, from: usize) -> impl Iterator<Item = (usize, Line<'s>)> {
        self.beside(from, |line| matches!(line, Line::While(_) | Line::Switch(_)))
    }

    fn beside(
        &self,
        from: usize,
        opens: fn(Line) -> bool,
    ) -> impl Iterator<Item = (usize, Line<'s>)> {
        let mut at = from + 1;
        std::iter::from_fn(move || {
            while opens(*self.lines.get(at)?) {
                at = self.partners[at]? + 1;
            }
            at += 1;
            Some((at - 1, self.lines[at - 1]))
        })
    }
}
