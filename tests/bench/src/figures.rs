//! The table, and the sums behind it.

use std::{fmt, time::Duration};

/// One line of Markdown.
pub fn row(work: &str, target: &str, measured: String, is_met: Option<bool>) {
    let verdict = is_met.map_or("", |is_met| if is_met { "yes" } else { "**no**" });
    println!("| {work} | {target} | {measured} | {verdict} |");
}

/// A row whose target is a longest time.
pub fn time_row(work: &str, limit: Duration, measured: Duration) {
    row(work, &millis(limit), millis(measured), Some(measured <= limit));
}

pub fn millis(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        small @ ..10.0 => format!("{small:.2} ms"),
        large => format!("{large:.0} ms"),
    }
}

pub fn percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort();
    times[(times.len() - 1) * percent / 100]
}

pub fn median(times: Vec<Duration>) -> Duration {
    percentile(times, 50)
}

pub fn micros(time: Duration) -> String {
    format!("{:.1} µs", time.as_secs_f64() * 1e6)
}

/// Of several runs.
pub struct Spread {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Spread {
    pub fn of(figures: impl Iterator<Item = f64>) -> Self {
        let mut all: Vec<_> = figures.collect();
        all.sort_by(f64::total_cmp);
        Self { median: all[all.len() / 2], least: all[0], most: all[all.len() - 1] }
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} × ({:.2} to {:.2})", self.median, self.least, self.most)
    }
}
