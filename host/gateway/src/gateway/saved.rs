//! The gateway's part of a handover.

use std::{io, rc::Rc};

use mudhost_accounts::{AccountRequest, Accounts};
use mudhost_config::Config;
use mudhost_session::{Event, Sessions, SocketId, Uptime};
use mudhost_wire::{InputId, Order, SessionId};
use serde::{Deserialize, Serialize};

use super::{Gateway, meter::Meter, socket::SavedSocket};
use crate::net::SavedArrival;

/// It is written from borrowed sessions, and read as owned ones.
#[derive(Serialize, Deserialize)]
pub struct SavedGateway<S = Sessions> {
    pub uptime: Uptime,
    pub sessions: S,
    /// Those that the accounts' thread has not begun.
    account_requests: Vec<(SessionId, AccountRequest)>,
    /// Those that have not been begun.
    orders: Vec<(InputId, Order)>,
    meter: Meter,
}

/// The connections of a [`SavedGateway`].
#[derive(Serialize, Deserialize)]
pub struct SavedConnections {
    pub sockets: Vec<SavedSocket>,
    pub arrivals: Vec<SavedArrival>,
}

impl Gateway {
    /// It changes nothing. It leaves out any work that has a pass from one of the gates.
    pub fn save<T>(&self, write: impl FnOnce(SavedGateway<&Sessions>, SavedConnections) -> T) -> T {
        let state = self.state.borrow();
        let gateway = SavedGateway {
            uptime: self.epoch.elapsed(),
            sessions: &state.sessions,
            account_requests: state.account_requests.iter().cloned().collect(),
            orders: state.world.orders.iter().cloned().collect(),
            meter: self.meter.borrow().clone(),
        };
        let connections = SavedConnections {
            sockets: state.sockets.iter().filter_map(|(&id, socket)| socket.save(id)).collect(),
            arrivals: state.arrivals.values().copied().collect(),
        };
        write(gateway, connections)
    }

    /// As [`Gateway::start`]. Its sockets have no tasks yet.
    pub fn restore(
        config: Config,
        accounts: Accounts,
        saved: SavedGateway,
    ) -> io::Result<Rc<Self>> {
        let gateway = Self::with_sessions(config, accounts, saved.sessions, saved.uptime)?;
        gateway.meter.replace(saved.meter);
        {
            let state = &mut *gateway.state.borrow_mut();
            state.account_requests = saved.account_requests.into();
            state.world.orders = saved.orders.into();
        }
        gateway.handle(Event::ConfigChanged(&gateway.config()));
        gateway.wakeups.output_deferred.notify_one();
        Ok(gateway)
    }

    /// Ends the sockets that the sessions know of, and that no task has resumed.
    pub fn close_lost_sockets(&self) {
        let lost: Vec<SocketId> = {
            let state = self.state.borrow();
            state.sessions.socket_ids().filter(|id| !state.sockets.contains_key(id)).collect()
        };
        lost.into_iter().for_each(|id| self.handle(Event::Closed(id)));
    }
}
