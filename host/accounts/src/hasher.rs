//! Argon2id, in one block of memory that is used again for each password of a rush.
//!
//! Left to allocate its own 19 MiB each time, it fragments glibc's heap, which then keeps about
//! eight times as much.

use std::{
    cell::{Cell, RefCell},
    time::{Duration, Instant},
};

use argon2::{
    ARGON2ID_IDENT, Algorithm, Argon2, Block, Params, PasswordHash, Version,
    password_hash::{
        Result,
        phc::{Output, Salt},
    },
};

#[derive(Default)]
pub struct Hasher {
    memory: RefCell<Vec<Block>>,
    last_used: Cell<Option<Instant>>,
    /// What another hasher has worked out for the request that is being answered.
    pub(crate) done: RefCell<Option<Hashed>>,
}

/// The slow part of a request to the accounts, which any thread can do.
pub struct Hashing {
    pub(crate) password: String,
    /// The hash to check it against. With none, a new one is made.
    pub(crate) stored: Option<String>,
}

pub struct Hashed {
    asked: Hashing,
    is_right: bool,
    made: Option<String>,
}

/// glibc maps a block of more than 32 MiB by itself, and so gives it back when it is freed. The part
/// that is never touched costs nothing.
const MAPPED_BLOCKS: usize = (33 << 20) / size_of::<Block>();

impl Hasher {
    /// Says whether it still holds any.
    pub fn free_memory_unused_for(&self, time: Duration) -> bool {
        if self.last_used.get().is_some_and(|used| used.elapsed() >= time) {
            self.memory.take();
        }
        !self.memory.borrow().is_empty()
    }

    /// `None` after an error, which the request then meets itself.
    pub fn run(&self, asked: Hashing) -> Option<Hashed> {
        let (is_right, made) = match &asked.stored {
            Some(stored) => (self.verify(&asked.password, stored).ok()?, None),
            None => (false, Some(self.hash(&asked.password).ok()?)),
        };
        Some(Hashed { asked, is_right, made })
    }

    /// The account may have changed since, so it counts only for the very same question.
    fn take_done(&self, password: &str, stored: Option<&str>) -> Option<Hashed> {
        let is_same =
            |it: &mut Hashed| it.asked.password == password && it.asked.stored.as_deref() == stored;
        self.done.borrow_mut().take_if(is_same)
    }

    /// A PHC string, with a new salt.
    pub(crate) fn hash(&self, password: &str) -> Result<String> {
        if let Some(made) = self.take_done(password, None).and_then(|it| it.made) {
            return Ok(made);
        }
        let salt = Salt::generate();
        let hash = PasswordHash {
            algorithm: ARGON2ID_IDENT,
            version: Some(Version::V0x13.into()),
            params: Params::DEFAULT.try_into()?,
            hash: Some(self.digest(password, &salt, Params::DEFAULT)?),
            salt: Some(salt),
        };
        Ok(hash.to_string())
    }

    pub(crate) fn verify(&self, password: &str, stored: &str) -> Result<bool> {
        if let Some(done) = self.take_done(password, Some(stored)) {
            return Ok(done.is_right);
        }
        let stored = PasswordHash::new(stored)?;
        let (Some(salt), Some(expected)) = (&stored.salt, &stored.hash) else { return Ok(false) };
        // Outputs are compared in constant time.
        Ok(self.digest(password, salt, Params::try_from(&stored)?)? == *expected)
    }

    fn digest(&self, password: &str, salt: &Salt, params: Params) -> Result<Output> {
        self.last_used.set(Some(Instant::now()));
        let mut memory = self.memory.borrow_mut();
        let spare = MAPPED_BLOCKS.saturating_sub(memory.len());
        memory.reserve_exact(spare);
        memory.resize(params.block_count(), Block::default());
        let mut digest = [0; Params::DEFAULT_OUTPUT_LEN];
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
        let password = password.trim().as_bytes();
        argon2.hash_password_into_with_memory(password, salt, &mut digest, &mut *memory)?;
        Ok(Output::new(&digest)?)
    }
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn memory_is_kept_only_while_it_is_in_use() {
        let hasher = Hasher::default();
        let hash = hasher.hash("secret").unwrap();
        hasher.free_memory_unused_for(Duration::MAX);
        assert!(!hasher.memory.borrow().is_empty());
        hasher.free_memory_unused_for(Duration::ZERO);
        assert_eq!(hasher.memory.borrow().capacity(), 0);
        assert_eq!(hasher.verify("secret", &hash), Ok(true));
    }

    #[test]
    fn used_memory_gives_standard_hashes() {
        let hasher = Hasher::default();
        let standard = Argon2::default().hash_password(b"secret").unwrap().to_string();
        assert_eq!(hasher.verify("Secret", &standard), Ok(false));
        assert_eq!(hasher.verify("secret", &standard), Ok(true));
        let ours = hasher.hash("secret").unwrap();
        assert_eq!(Argon2::default().verify_password(b"secret", ours.as_str()), Ok(()));
        assert_ne!(hasher.hash("secret").unwrap(), ours);
    }
}
