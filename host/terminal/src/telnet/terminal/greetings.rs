//! The GMCP at a connection's start and end: downloads, the login and the goodbye.

use mudhost_config::Config;
use mudhost_language::{Catalogue, text};
use mudhost_text::Text;
use serde_json::json;

use super::Terminal;
use crate::telnet::{codes::GMCP, gmcp};

impl Terminal {
    pub fn offer_downloads(&mut self, config: &Config) {
        gmcp::offer_downloads(&config.clients, &mut self.out);
    }

    /// Once, and only to a client that can log in by GMCP.
    pub fn offer_login(&mut self) {
        if self.gmcp_login.is_none() && gmcp::can_log_in(&self.wanted) {
            self.gmcp_login = Some(false);
            let ways = json!({ "type": ["password-credentials"] });
            gmcp::send("Char.Login.Default", &ways, &mut self.out);
        }
    }

    /// Its credentials have had their turn.
    pub fn begin_login(&mut self) {
        self.gmcp_login = Some(true);
    }

    /// Does nothing after a login that was typed.
    pub fn end_login(&mut self, outcome: Result<(), &Text>) {
        if self.gmcp_login == Some(true) {
            self.gmcp_login = Some(false);
            let result = match outcome {
                Ok(()) => json!({ "success": true }),
                Err(why) => json!({ "success": false, "message": why.to_string() }),
            };
            gmcp::send("Char.Login.Result", &result, &mut self.out);
        }
    }

    /// Tells the client that the server means to hang up, so that it is no lost link.
    pub fn say_goodbye(&mut self, catalogue: &Catalogue) {
        if self.options.is_agreed(GMCP) {
            let words = text!(catalogue, "login-goodbye").to_string();
            gmcp::send("Core.Goodbye", &json!(words), &mut self.out);
        }
    }
}
