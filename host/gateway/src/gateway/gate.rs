//! Lets a handover wait for work that cannot be handed over, and keeps more from starting.

use tokio::sync::watch;

#[derive(Default)]
pub struct Gate {
    is_closed: watch::Sender<bool>,
    passes: watch::Sender<usize>,
}

/// The work lasts until this is dropped.
pub struct Pass(watch::Sender<usize>);

/// The gate opens when this is dropped.
pub struct Closure(watch::Sender<bool>);

impl Gate {
    /// Waits while the gate is closed.
    pub async fn enter(&self) -> Pass {
        let _ = self.is_closed.subscribe().wait_for(|is_closed| !is_closed).await;
        self.passes.send_modify(|count| *count += 1);
        Pass(self.passes.clone())
    }

    pub fn close(&self) -> Closure {
        self.is_closed.send_replace(true);
        Closure(self.is_closed.clone())
    }

    pub async fn until_closed(&self) {
        let _ = self.is_closed.subscribe().wait_for(|&is_closed| is_closed).await;
    }

    /// Waits until nobody has a pass.
    pub async fn until_idle(&self) {
        let _ = self.passes.subscribe().wait_for(|&count| count == 0).await;
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        self.0.send_replace(false);
    }
}

#[derive(Default)]
pub struct Gates {
    /// Staff's orders, backups, and changes of the config and of accounts.
    pub operations: Gate,
    /// What a session has asked of the accounts.
    pub account_requests: Gate,
    /// An HTTP connection, or a telnet client between its first byte and its session.
    pub handshakes: Gate,
}
