//! The HTTP agent, configured with the system's certificates and the environment's proxy.

use std::env;
use std::sync::LazyLock;

use formats::retry::{DEADLINE, Failure, STALL};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

/// In ureq's order of precedence.
const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

/// The agent that all requests share.
pub fn get_agent() -> Result<&'static Agent, Failure> {
    static AGENT: LazyLock<Result<Agent, Failure>> = LazyLock::new(create_agent);
    AGENT.as_ref().map_err(Failure::clone)
}

fn create_agent() -> Result<Agent, Failure> {
    validate_proxy()?;
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(load_root_certificates()?).build())
        .http_status_as_error(false)
        .user_agent(concat!("recount/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(STALL))
        .timeout_per_read(Some(STALL))
        .timeout_global(Some(DEADLINE));
    Ok(config.build().into())
}

/// ureq skips a proxy variable that it cannot parse, and would then connect directly. The error
/// omits the value, which may hold a password.
fn validate_proxy() -> Result<(), Failure> {
    let mut variables = PROXY_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
    match variables.find(|(_, value)| !value.is_empty()) {
        Some((name, value)) if value.to_str().is_none_or(|url| Proxy::new(url).is_err()) => {
            Err(Failure::Local(format!(
                "{name} is not an http, https, socks4 or socks5 proxy URL, so no request was \
                sent; correct it, or unset it"
            )))
        }
        _ => Ok(()),
    }
}

/// Those in `SSL_CERT_FILE` and `SSL_CERT_DIR` if either is set, and otherwise the system's.
fn load_root_certificates() -> Result<RootCerts, Failure> {
    let loaded = rustls_native_certs::load_native_certs();
    if let ([], [error, ..]) = (&loaded.certs[..], &loaded.errors[..]) {
        return Err(Failure::Local(format!(
            "no CA certificate could be loaded ({error}); check SSL_CERT_FILE and SSL_CERT_DIR"
        )));
    }
    Ok(loaded.certs.iter().map(|der| Certificate::from_der(der).to_owned()).into())
}
