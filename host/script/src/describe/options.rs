//! Reads the arguments of a call of `pack`. What nothing asks for is a mistake.

use mudhost_model::spelling;

use crate::Plain;

pub type Read<T = ()> = Result<T, String>;

pub struct Given<'a> {
    function: &'static str,
    rest: &'a [Plain],
    pub options: Options<'a>,
}

impl<'a> Given<'a> {
    pub fn new(function: &'static str, arguments: &'a [Plain]) -> Self {
        Self { function, rest: arguments, options: Options::new(&Plain::Nil, "") }
    }

    /// `what` names the next argument, and `read` takes it if it is of the right sort.
    pub fn next<T>(&mut self, what: &str, read: impl Fn(&'a Plain) -> Option<T>) -> Read<T> {
        let next = self.rest.split_off_first().unwrap_or(&Plain::Nil);
        read(next).ok_or_else(|| {
            format!("`pack.{}` needs {what}, not {}", self.function, next.describe())
        })
    }

    pub fn name(&mut self) -> Read<&'a str> {
        self.next("a name", Plain::as_str)
    }

    /// A table that may be left out.
    pub fn table(&mut self) -> Read<&'a Plain> {
        match self.rest.first() {
            None | Some(Plain::Function) => Ok(&Plain::Nil),
            _ => self.next("a table with names as its keys", |it| {
                (it.entries().is_some() || *it == Plain::Nil).then_some(it)
            }),
        }
    }

    pub fn read_options(&mut self) -> Read<&mut Options<'a>> {
        self.options = Options::new(self.table()?, &format!("`pack.{}`", self.function));
        Ok(&mut self.options)
    }

    pub fn function(&mut self) -> Read {
        self.next("a function at its end", |it| (*it == Plain::Function).then_some(()))
    }

    pub fn end(&self) -> Read {
        match self.rest.first() {
            Some(extra) => {
                Err(format!("`pack.{}` has no use for {}", self.function, extra.describe()))
            }
            None => self.options.end(),
        }
    }
}

pub struct Options<'a> {
    table: &'a Plain,
    /// Whose they are, for messages.
    owner: String,
    known: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub fn new(table: &'a Plain, owner: &str) -> Self {
        Self { table, owner: owner.into(), known: vec![] }
    }

    pub fn any(&mut self, key: &'static str) -> Option<&'a Plain> {
        self.known.push(key);
        self.table.get(key)
    }

    pub fn get<T>(
        &mut self,
        key: &'static str,
        what: &str,
        read: impl Fn(&'a Plain) -> Option<T>,
    ) -> Read<Option<T>> {
        let wrong = |it: &Plain| format!("`{key}` must be {what}, not {}", it.describe());
        self.any(key).map(|it| read(it).ok_or_else(|| wrong(it))).transpose()
    }

    pub fn text(&mut self, key: &'static str) -> Read<Option<String>> {
        self.get(key, "a string", |it| it.as_str().map(String::from))
    }

    pub fn flag(&mut self, key: &'static str) -> Read<bool> {
        let read = |it: &Plain| if let Plain::Bool(flag) = it { Some(*flag) } else { None };
        Ok(self.get(key, "true or false", read)?.unwrap_or(false))
    }

    pub fn number(&mut self, key: &'static str) -> Read<Option<f64>> {
        self.get(key, "a number", number)
    }

    /// One string, or a list of them.
    pub fn words(&mut self, key: &'static str) -> Read<Vec<String>> {
        Ok(self.get(key, "a string or a list of strings", words)?.unwrap_or_default())
    }

    /// The place of the one that is chosen.
    pub fn choice(&mut self, key: &'static str, choices: &[&str]) -> Read<Option<usize>> {
        let what = format!("one of {}", choices.join(", "));
        self.get(key, &what, |given| choices.iter().position(|&it| Some(it) == given.as_str()))
    }

    pub fn end(&self) -> Read {
        let mut keys = self.table.entries().unwrap_or_default().iter().map(|(key, _)| key);
        let Some(key) = keys.find(|key| key.as_str().is_none_or(|it| !self.known.contains(&it)))
        else {
            return Ok(());
        };
        let key = key.as_str().map_or_else(|| key.describe(), String::from);
        let hint = match spelling::hint(&key, self.known.iter().copied()) {
            hint if hint.is_empty() && !self.known.is_empty() => {
                format!("; it has {}", self.known.join(", "))
            }
            hint => hint,
        };
        Err(format!("{} has no option `{key}`{hint}", self.owner))
    }
}

pub fn number(plain: &Plain) -> Option<f64> {
    if let Plain::Number(number) = plain { Some(*number).filter(|it| it.is_finite()) } else { None }
}

pub fn version(plain: &Plain) -> Option<u32> {
    number(plain).filter(|it| it.fract() == 0.0 && (1.0..1e9).contains(it)).map(|it| it as u32)
}

pub fn words(plain: &Plain) -> Option<Vec<String>> {
    let items = if let Plain::List(items) = plain { items } else { std::slice::from_ref(plain) };
    items.iter().map(|it| it.as_str().map(String::from)).collect()
}
