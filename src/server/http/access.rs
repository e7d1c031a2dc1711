//! Who may call: anyone on loopback, or the holder of a bearer token.

use std::net::SocketAddr;

use axum::http::{HeaderMap, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// It has no `Debug`, so that it cannot be logged.
pub(crate) enum Access {
    LoopbackOnly,
    /// The token's hash, which makes the comparison take the same time whatever the lengths.
    Token([u8; 32]),
    Open,
}

impl Access {
    pub fn token(token: &str) -> Self {
        Self::Token(Sha256::digest(token).into())
    }

    pub(super) fn may_listen_on(&self, addresses: &[SocketAddr]) -> bool {
        !matches!(self, Self::LoopbackOnly) || addresses.iter().all(|address| address.ip().to_canonical().is_loopback())
    }

    pub(super) fn admits(&self, headers: &HeaderMap) -> bool {
        let Self::Token(expected) = self else { return true };
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        given.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer") && bool::from(Sha256::digest(token.trim()).ct_eq(expected))
        })
    }
}
