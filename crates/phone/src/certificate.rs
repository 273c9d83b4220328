//! The page's certificate: the user's own, or one that is signed here once and kept.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use beckon_core::settings::phone::PhoneSettings;
use beckon_protocol::files;
use beckon_protocol::paths::Paths;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair, date_time_ymd};
use ring::digest::{SHA256, digest};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

const YEARS: i32 = 10;

/// With the fingerprint of a self-signed one.
pub fn load(settings: &PhoneSettings, paths: &Paths) -> Result<(TlsAcceptor, Option<String>)> {
    let own = paths.data.join("phone.pem");
    let named = |setting: &str| {
        Some(setting.trim()).filter(|path| !path.is_empty()).map(|path| paths.of_setting(path))
    };
    let certificate = named(&settings.certificate).unwrap_or_else(|| own.clone());
    let key = named(&settings.key).unwrap_or_else(|| certificate.clone());
    if certificate == own && !own.exists() {
        sign(&own).with_context(|| format!("Could not write {}", own.display()))?;
    }
    let read = || {
        let chain: Vec<_> = CertificateDer::pem_file_iter(&certificate)?.collect::<Result<_, _>>()?;
        let fingerprint = chain.first().filter(|_| certificate == own).map(|first| fingerprint(first));
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but the other provider needs CMake on some systems"
        )]
        let builder = ServerConfig::builder();
        let config =
            builder.with_no_client_auth().with_single_cert(chain, PrivateKeyDer::from_pem_file(&key)?)?;
        anyhow::Ok((TlsAcceptor::from(Arc::new(config)), fingerprint))
    };
    read().with_context(|| {
        format!(
            "Could not use the certificate {}. Check phone.certificate and phone.key",
            certificate.display()
        )
    })
}

fn sign(path: &Path) -> Result<()> {
    let names = crate::address::own().map(|(_, ip)| ip.to_string()).chain(["localhost".to_owned()]);
    let (mut parameters, year) =
        (CertificateParams::new(names.collect::<Vec<_>>())?, i32::from(jiff::Zoned::now().year()));
    parameters.distinguished_name.push(DnType::CommonName, "Beckon");
    parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    (parameters.not_before, parameters.not_after) =
        (date_time_ymd(year - 1, 12, 1), date_time_ymd(year + YEARS, 1, 1));
    let key = KeyPair::generate()?;
    Ok(files::replace(path, (parameters.self_signed(&key)?.pem() + &key.serialize_pem()).as_bytes())?)
}

fn fingerprint(certificate: &[u8]) -> String {
    digest(&SHA256, certificate)
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02X}"))
        .collect::<Vec<_>>()
        .join(" ")
}
