//! The least that a hook can do: copy stdin to a socket.

fn main() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut socket =
            std::os::unix::net::UnixStream::connect(std::env::args_os().nth(1).unwrap_or_default())?;
        std::io::copy(&mut std::io::stdin(), &mut socket)?;
    }
    Ok(())
}
