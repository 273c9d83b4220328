# Installs the prebuilt beckon into ~\.local\bin, and adds that to your PATH. The release workflow fills in the address.
& {
    $ErrorActionPreference = 'Stop'
    $from = if ($env:BECKON_DOWNLOAD_URL) { $env:BECKON_DOWNLOAD_URL } else { '@RELEASE_URL@' }
    $name = 'beckon-x86_64-pc-windows-msvc'
    $bin = Join-Path $HOME '.local/bin' | ForEach-Object { (New-Item -ItemType Directory -Force $_).FullName }
    $work = (New-Item -ItemType Directory (Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))).FullName
    try {
        foreach ($file in "$name.tar.gz", "$name.tar.gz.sha256") {
            Invoke-WebRequest -UseBasicParsing "$from/$file" -OutFile "$work/$file"
        }
        if ((Get-FileHash "$work/$name.tar.gz").Hash -ne (Get-Content "$work/$name.tar.gz.sha256").Trim()) {
            throw 'The download is damaged. Try again.'
        }
        # Git's tar, which may come first on the PATH, takes C: for a host.
        & "$env:SystemRoot\System32\tar.exe" -xzf "$work/$name.tar.gz" -C $work
        if ($LASTEXITCODE) { throw 'The download could not be unpacked.' }
        # A running program can be renamed, but not replaced.
        Remove-Item "$bin/beckon.*.old" -ErrorAction Ignore
        if (Test-Path "$bin/beckon.exe") { Move-Item "$bin/beckon.exe" "$bin/beckon.$([Guid]::NewGuid()).old" }
        Move-Item "$work/$name/beckon.exe" $bin
    } finally {
        Remove-Item -Recurse -Force $work
    }
    # Through the registry, which keeps entries such as %JAVA_HOME% as they were written.
    $path = (Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')
    if ($path.Split(';') -notcontains $bin) {
        Set-ItemProperty 'HKCU:\Environment' Path "$bin;$path" -Type ExpandString
        # Any change made this way tells Explorer to read the variables again.
        [Environment]::SetEnvironmentVariable('BECKON_INSTALLING', '1', 'User')
        [Environment]::SetEnvironmentVariable('BECKON_INSTALLING', [NullString]::Value, 'User')
    }
    Write-Output "Installed $bin. In a new terminal, try ``beckon demo``, then ``beckon setup``."
}
