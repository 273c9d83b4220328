//! The client for the two things that may leave the machine: a model download and a push.

use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

/// Trusts what the system trusts, so that a user's own certificate authority works.
pub fn client(patience: Duration) -> ureq::Agent {
    #[allow(deprecated, reason = "the other provider is a large C library, for a download and a push")]
    let ring = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring);
    let tls = tls.root_certs(RootCerts::PlatformVerifier).build();
    let config = ureq::Agent::config_builder().tls_config(tls).timeout_connect(Some(Duration::from_secs(20)));
    config.timeout_global(Some(patience)).build().new_agent()
}
