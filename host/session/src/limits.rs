//! How fast a connection may type, and how much one address may do.

use std::{
    collections::{HashMap, VecDeque},
    net::{IpAddr, Ipv6Addr},
    time::Duration,
};

use mudhost_config::Limits;
use serde::{Deserialize, Serialize};

use crate::time::Uptime;

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_secs(60);

/// What a line may send to another player for each turn that it takes.
pub const BYTES_PER_TURN: usize = 1024;
pub const MAX_SURPLUS_BYTES: usize = 8 << 20;
/// Each so many bytes of a player's surplus add the usual price again to what is sent to them.
const CROWDING_BYTES: f64 = 65_536.0;

/// Lets a second's worth of lines through at once, and spaces out the rest.
#[derive(Default, Serialize, Deserialize)]
pub struct RateLimiter {
    /// Zero when there is no limit.
    gap: Duration,
    paid_until: Option<Uptime>,
}

impl RateLimiter {
    pub fn new(per_second: u32) -> Self {
        Self { gap: SECOND.checked_div(per_second).unwrap_or_default(), paid_until: None }
    }

    /// Takes a turn and returns zero, or says how long it is until the next.
    pub fn take(&mut self, now: Uptime) -> Duration {
        let until = self.paid_until.map_or(now, |until| until.max(now)) + self.gap;
        let wait = until.saturating_sub(now + SECOND);
        if wait.is_zero() {
            self.paid_until = Some(until);
        }
        wait
    }
}

/// What others have sent a player beyond their turns, and are still paying for. It does not count
/// against the player's `limits.output_bytes`.
#[derive(Default, Serialize, Deserialize)]
pub struct Surplus {
    paid_at: Option<Uptime>,
}

impl Surplus {
    pub fn bytes(&self, rate: &RateLimiter, now: Uptime) -> usize {
        match self.paid_at.filter(|_| !rate.gap.is_zero()) {
            Some(paid_at) => {
                let turns = paid_at.saturating_sub(now).div_duration_f64(rate.gap);
                MAX_SURPLUS_BYTES.min((turns * BYTES_PER_TURN as f64) as usize)
            }
            None => 0,
        }
    }

    /// Returns what the bytes cost their sender. The price rises with the surplus, so that many
    /// senders together get no more through than one does.
    pub fn add(&mut self, bytes: usize, rate: &RateLimiter, now: Uptime) -> Duration {
        let time = |bytes: usize| rate.gap.mul_f64(bytes as f64 / BYTES_PER_TURN as f64);
        let before = self.bytes(rate, now);
        self.paid_at = Some(now + time(MAX_SURPLUS_BYTES.min(before + bytes)));
        time(bytes).mul_f64(1.0 + before as f64 / CROWDING_BYTES)
    }
}

/// The connections and recent logins of each address.
#[derive(Serialize, Deserialize)]
pub struct AddressLimits {
    max_connections: usize,
    max_logins: usize,
    connections: HashMap<IpAddr, usize>,
    logins: HashMap<IpAddr, usize>,
    /// The logins of the last minute, oldest first.
    recent: VecDeque<(Uptime, IpAddr)>,
}

impl AddressLimits {
    pub fn new(limits: &Limits) -> Self {
        Self {
            max_connections: limits.connections_per_address as usize,
            max_logins: limits.logins_per_minute as usize,
            connections: HashMap::new(),
            logins: HashMap::new(),
            recent: VecDeque::new(),
        }
    }

    pub fn set_limits(&mut self, limits: &Limits) {
        self.max_connections = limits.connections_per_address as usize;
        self.max_logins = limits.logins_per_minute as usize;
    }

    /// Counts a connection, unless it is one too many.
    pub fn connect(&mut self, address: IpAddr) -> bool {
        // Counted even without a limit, as the config may come to set one.
        let max = if self.max_connections == 0 { usize::MAX } else { self.max_connections };
        count(&mut self.connections, address, max)
    }

    pub fn disconnect(&mut self, address: IpAddr) {
        uncount(&mut self.connections, address);
    }

    /// Counts an attempt to log in, unless it is one too many.
    pub fn attempt_login(&mut self, address: IpAddr, now: Uptime) -> bool {
        if self.max_logins == 0 {
            return true;
        }
        while let Some((_, old)) = self.recent.pop_front_if(|(at, _)| now - *at >= MINUTE) {
            uncount(&mut self.logins, old);
        }
        let allowed = count(&mut self.logins, address, self.max_logins);
        if allowed {
            self.recent.push_back((now, address));
        }
        allowed
    }
}

fn count(counts: &mut HashMap<IpAddr, usize>, address: IpAddr, max: usize) -> bool {
    let count = counts.entry(subscriber(address)).or_default();
    let allowed = *count < max;
    *count += usize::from(allowed);
    allowed
}

fn uncount(counts: &mut HashMap<IpAddr, usize>, address: IpAddr) {
    let address = subscriber(address);
    if let Some(count @ 2..) = counts.remove(&address) {
        counts.insert(address, count - 1);
    }
}

/// One IPv6 subscriber holds a whole /64.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_the_rest_is_spaced_out() {
        let (mut rate, now) = (RateLimiter::new(2), Uptime::ZERO);
        let waits = [now, now, now, now + SECOND / 2, now + SECOND / 2].map(|at| rate.take(at));
        assert_eq!(waits.map(|wait| wait.as_millis()), [0, 0, 500, 0, 500]);
        let mut unlimited = RateLimiter::new(0);
        assert!((0..1000).all(|_| unlimited.take(now).is_zero()));
    }

    #[test]
    fn twenty_senders_get_no_more_through_than_one() {
        for senders in [1, 20] {
            let (rate, start, mut surplus) =
                (RateLimiter::new(20), Uptime::ZERO, Surplus::default());
            let (mut turns, mut sent) = (vec![start; senders], 0);
            while let Some(turn) = turns.iter_mut().min().filter(|it| **it < start + 10 * MINUTE) {
                // The price takes a while to rise.
                sent += if *turn >= start + 5 * MINUTE { 16_000 } else { 0 };
                *turn += surplus.add(16_000, &rate, *turn);
            }
            assert!((19_000..22_000).contains(&(sent / 300)), "{senders} sent {sent}");
        }
    }

    #[test]
    fn logins_are_counted_for_a_minute_by_subscriber() {
        let mut addresses =
            AddressLimits::new(&Limits { logins_per_minute: 1, ..Limits::default() });
        let now = Uptime::ZERO;
        let mut attempt = |address: &str, at| addresses.attempt_login(address.parse().unwrap(), at);
        assert!(attempt("2001:db8::1", now));
        assert!(!attempt("2001:db8::2", now));
        assert!(attempt("192.0.2.1", now));
        assert!(!attempt("::ffff:192.0.2.1", now + MINUTE / 2));
        assert!(attempt("192.0.2.1", now + MINUTE));
        assert_eq!(addresses.logins.len(), 1);
    }
}
