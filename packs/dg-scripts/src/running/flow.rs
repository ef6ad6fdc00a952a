//! Which line comes next.

use super::{Run, statements::Next, waiting::Wait};
use crate::language::{
    expression::{are_equal, evaluate},
    lines::{Line, Script},
    words::is_true,
};

/// After this many turns of a loop, a script waits for a moment, as in tbaMUD.
const TURNS_AT_ONCE: u32 = 30;
/// Of all its loops together, from its start to its end.
const MOST_TURNS: u32 = 100;

impl Run<'_> {
    /// Until the script ends, or waits.
    pub(super) fn run_lines(&mut self, script: &Script) -> Option<Wait> {
        while let Some(&line) = script.lines.get(self.progress.next as usize) {
            self.line = self.progress.next as usize;
            self.progress.next += 1;
            if line == Line::Blank {
                continue;
            }
            match if self.count_line() { self.run_line(script, line) } else { Next::Halt } {
                Next::Line => {}
                Next::Wait(wait) => return Some(wait),
                Next::Halt => break,
            }
        }
        None
    }

    fn run_line(&mut self, script: &Script, line: Line) -> Next {
        let at = self.line;
        let closing = match line {
            Line::Statement(text) => return self.run_statement(text),
            Line::Done => return self.repeat(script),
            Line::If(condition) => self.choose_branch(script, condition),
            // One that belongs to no `if` is passed over.
            Line::ElseIf(_) | Line::Else if self.progress.open_ifs == 0 => Some(at),
            Line::ElseIf(_) | Line::Else => {
                self.progress.open_ifs -= 1;
                script.beside_ifs(at).find(|it| it.1 == Line::End).map(|it| it.0)
            }
            Line::End => {
                self.progress.open_ifs = self.progress.open_ifs.saturating_sub(1);
                Some(at)
            }
            Line::While(condition) if !self.holds(condition) => script.partner(at),
            Line::Switch(value) => self.choose_case(script, value),
            Line::Break => script.beside_loops(at).find(|it| it.1 == Line::Done).map(|it| it.0),
            Line::While(_) | Line::Case(_) | Line::Default | Line::Blank => Some(at),
        };
        self.progress.next = closing.map_or(u32::MAX, |it| it as u32 + 1);
        Next::Line
    }

    fn holds(&mut self, condition: &str) -> bool {
        let holds = is_true(&evaluate(condition, self));
        self.trace(|| format!("{condition} is {holds}"));
        holds
    }

    /// The line after which to go on.
    fn choose_branch(&mut self, script: &Script, condition: &str) -> Option<usize> {
        let first = (self.line, Line::ElseIf(condition));
        for (at, line) in [first].into_iter().chain(script.beside_ifs(self.line)) {
            self.line = at;
            match line {
                Line::End => return Some(at),
                Line::ElseIf(condition) if self.holds(condition) => {}
                Line::Else => {}
                _ => continue,
            }
            self.progress.open_ifs += 1;
            return Some(at);
        }
        None
    }

    fn choose_case(&mut self, script: &Script, value: &str) -> Option<usize> {
        let value = evaluate(value, self);
        self.trace(|| format!("switch {value}"));
        let fits = |(_, line): &(usize, Line)| match line {
            Line::Case(case) => are_equal(&value, case),
            other => matches!(other, Line::Default | Line::Done),
        };
        script.beside_loops(self.line).find(fits).map(|it| it.0)
    }

    fn repeat(&mut self, script: &Script) -> Next {
        let Some(start) = script.partner(self.line) else { return Next::Line };
        let Line::While(condition) = script.lines[start] else { return Next::Line };
        if !self.holds(condition) {
            return Next::Line;
        }
        self.progress.next = start as u32 + 1;
        self.progress.turns += 1;
        match self.progress.turns {
            MOST_TURNS.. => {
                self.report(&format!("it was stopped after {MOST_TURNS} turns of its loops"));
                Next::Halt
            }
            turns if turns % TURNS_AT_ONCE == 0 => Next::Wait(Wait::pulses(1)),
            _ => Next::Line,
        }
    }
}
