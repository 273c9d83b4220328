//! What a file or variable is, going by its name. Paths come in lower case.

use super::{components, file_name, glob_fits};
use crate::hole;
use crate::pattern::{any_of, is_glob, words_of};

const SECRET_NAMES: &str = ".env|.env.*|.env-*|.env_*|.env?|*.env|.envrc|.dev.vars|.flaskenv|.netrc|_netrc|.npmrc|.pypirc|\
    .pgpass|.my.cnf|.git-credentials|.htpasswd|.vault-token|.vault_pass*|.s3cfg|.boto|.dockercfg|.terraformrc|.yarnrc.yml|\
    .secret|.secrets|.token|.authinfo*|id_rsa*|id_dsa*|id_ecdsa*|id_ed25519*|*_rsa|*_ed25519|*deploy_key|*private_key|kubeconfig|\
    *.kubeconfig|credentials|.credentials|ssh_host_*_key|*.tfstate.backup|wp-config.php|wallet.dat|login data|logins.json|key4.db|\
    cookies.sqlite|.*_history|serviceaccountkey*";
const SECRET_EXTENSIONS: &str =
    "key|pem|p12|pfx|p8|jks|keystore|ppk|kdbx|keychain|keychain-db|tfvars|tfstate|ovpn|secret|token|keytab";
/// Names that mean a secret when the file holds data, and nothing when it is source code.
const SECRET_STEMS: &str = "secret|secrets|secrets.*|*-secrets|*_secrets|*.secrets|*-secret|*_secret|\
    client_secret*|*credentials|credentials.*|creds|*-creds|*service-account*|*service_account*|*-adminsdk*|*-key|*_key|apikey|\
    api_keys|api-keys|token|*-token|*_token|password|passwords|*_password|*-password|oauth_creds";
const SECRET_PLACES: &str = "*/.ssh|*/.ssh/*|*/.gnupg|*/.gnupg/*|*/.aws|*/.aws/?|*/.aws/sso/*|*/.azure|*/.azure/*|*/.kube|\
    */.kube/config*|*/.docker/config.json|*/.config/gh|*/.config/gh/hosts.yml|*/.config/gcloud|*/.config/gcloud/*|*/.config/hub|\
    */.config/rclone/*|*/.config/op/*|*/.config/sops/*|*/.config/doctl/*|*/.config/glab-cli/*|*/.password-store*|*/.codex/auth.json|\
    */.composer/auth.json|*/.m2/settings.xml|*/.gradle/gradle.properties|*/.terraform.d/credentials*|*/library/keychains*|\
    */keyrings/*.keyring|*/.secrets/*|/etc/shadow*|/etc/gshadow*|/etc/ssl/private*|/etc/wireguard/*|/proc/*/environ|*/run/secrets/*";
const PUBLIC_WORDS: &str = "example|examples|sample|template|tmpl|tpl|dist|defaults|schema|pub|public|pubkey|cert|\
    certificate|crt|ca|cacert|fullchain|chain|bundle";
const DATA_EXTENSIONS: &str = "|json|yaml|yml|toml|txt|ini|conf|cfg|properties|xml|csv|enc|env";

pub fn is_secret(path: &str) -> bool {
    let name = file_name(path);
    let (stem, extension) = split_extension(name);
    let holds_data = any_of(DATA_EXTENSIONS, extension);
    let looks_secret = (any_of(SECRET_NAMES, name) && !is_source(extension) || name == "wp-config.php")
        || any_of(SECRET_EXTENSIONS, extension)
        || (holds_data
            && any_of(SECRET_STEMS, stem)
            && (!extension.is_empty() || stem.len() > "password".len() || stem == "secrets"))
        || (holds_data && path.contains("/secrets/"))
        || (is_glob(name)
            && name.len() > 2
            && [".env", ".env.local", "id_rsa"].iter().any(|own| names_like(name, own)))
        || (is_hidden_or_system(path) && any_of(SECRET_PLACES, path))
        || hole::variables(name)
            .any(|variable| crate::pattern::has_word(variable, "key|credentials|kubeconfig|secret|secrets"));
    looks_secret
        && !name.split(['.', '-', '_']).any(|word| any_of(PUBLIC_WORDS, word) && !name.ends_with(".key"))
        && !any_of("*/.ssh/config|*/.ssh/known_hosts*|*/.ssh/authorized_keys", path)
}

/// Whether a glob is aimed at `name`, rather than at everything.
fn names_like(glob: &str, name: &str) -> bool {
    !glob.starts_with('*') && glob_fits(glob, name)
}

fn is_hidden_or_system(path: &str) -> bool {
    path.contains("/.") || any_of("/etc/*|/proc/*|*/run/*|*/library/*", path)
}

fn is_source(extension: &str) -> bool {
    any_of("js|mjs|cjs|ts|tsx|jsx|py|rb|go|rs|java|php|md|c|h", extension)
}

pub fn is_secret_variable(name: &str) -> bool {
    let words = words_of(name);
    let has = |choices| words.iter().any(|word| any_of(choices, word));
    let last = words.last().map_or("", String::as_str);
    let is_secret = has(
        "*secret|secrets|*token|*password|passwd|pass|passphrase|apikey|credentials|creds|pat|dsn|jwt|webhook",
    ) || (words.len() > 1 && (has("key") || any_of("pwd|pw|auth|cookie", last)));
    let only_describes =
        any_of("file|path|dir|name|limit|count|length|size|ttl|type|endpoint|expiry|enabled", last);
    (is_secret && !only_describes && !has("public|publishable|cache|primary|sort|partition"))
        || is_connection_variable(name)
}

/// A database address, which usually holds a password.
pub fn is_connection_variable(name: &str) -> bool {
    let words = words_of(name);
    words.last().is_some_and(|last| any_of("url|uri|string", last))
        && words
            .iter()
            .any(|word| any_of("database|db|postgres*|pg|mysql|mongo*|redis|amqp|connection", word))
}

/// Files that decide what runs later without anybody asking: what one is, and what to call it.
pub fn guarded(path: &str) -> Option<&'static str> {
    const GUARDED: [(&str, &str); 8] = [
        (
            "git hook",
            "*/.git/hooks*|*/.husky|*/.husky/*|*/.githooks*|*/.pre-commit-config.yaml|*/lefthook.yml|*/.lefthook.yml",
        ),
        ("git path", "*/.git|*/.git/*|*/.gitconfig|*/.config/git/*"),
        (
            "CI file",
            "*/.github|*/.github/workflows*|*/.github/actions*|*/.gitlab-ci.y*ml|*/.gitlab/ci*|*/.circleci*|*/jenkinsfile|\
             */.travis.yml|*/azure-pipelines*.y*ml|*/bitbucket-pipelines.yml|*/.buildkite*|*/.drone.yml|*/.woodpecker*|\
             */.forgejo/workflows*|*/.gitea/workflows*|*/appveyor.yml|*/cloudbuild.y*ml|*/buildspec.y*ml|*/codeowners",
        ),
        (
            "agent settings file",
            "*/.claude|*/.claude/*|*/.claude.json|*/.mcp.json|*/.codex|*/.codex/*|*/.gemini|*/.gemini/*|*/.cursor/*.json|\
             */.vscode/tasks.json|*/.vscode/mcp.json|*/.aider.conf.yml|*/opencode.json|*/claude-code/managed-settings.json",
        ),
        (
            "shell start-up file",
            "*/.bashrc|*/.bash_profile|*/.bash_login|*/.bash_logout|*/.bash_aliases|*/.profile|*/.zshrc|*/.zshenv|*/.zprofile|\
             */.zlogin|*/.config/fish/*|/etc/profile*|/etc/bash.bashrc|/etc/environment|*/microsoft.powershell_profile.ps1",
        ),
        (
            "scheduled job file",
            "/etc/cron*|/var/spool/cron*|*/launchagents/*|*/launchdaemons/*|*/.config/autostart/*",
        ),
        ("SSH access file", "*/.ssh/authorized_keys*|*/.ssh/config|/etc/ssh/*"),
        ("system account file", "/etc/passwd|/etc/group|/etc/sudoers*|/etc/pam.d/*"),
    ];
    // Claude Code keeps whole checkouts there, whose files are ordinary ones.
    let path = path.rsplit_once("/.claude/worktrees/").map_or(path, |(_, checkout)| checkout);
    let is_ordinary = any_of("*.rs|*.py|*.tsx|*.go", path) && !path.contains("/.");
    GUARDED.iter().find(|(_, places)| !is_ordinary && any_of(places, path)).map(|(noun, _)| *noun)
}

/// The files in which Beckon's hooks are entered.
pub fn holds_agent_hooks(path: &str) -> bool {
    any_of("*/.claude/settings*.json|*/.codex/hooks.json|*/.codex/config.toml|*/.gemini/settings.json", path)
}

/// Beckon's usual places on any platform, and a project's rule file.
pub fn is_beckons(path: &str) -> bool {
    let mut names = components(path).rev().peekable();
    while let Some(name) = names.next() {
        let is_app_folder =
            |parent: &&str| any_of(".config|share|state|Application Support|Roaming|Local", parent);
        if name.eq_ignore_ascii_case(crate::rules::PROJECT_FILE)
            || name == ".beckon"
            || (name.eq_ignore_ascii_case("beckon") && names.peek().is_some_and(is_app_folder))
        {
            return true;
        }
    }
    hole::variables(path).any(|variable| variable == "BECKON_HOME")
}

/// What a path in the project is, if it can be made again: "build folder", "log file" and so on.
pub fn disposable(inside: &str) -> Option<&'static str> {
    const ALWAYS: [(&str, &str); 3] = [
        (
            "dependency folder",
            "node_modules|bower_components|.venv*|venv|.bundle|pods|.pnpm-store|.terraform|.dart_tool|.eggs|elm-stuff",
        ),
        (
            "cache folder",
            "__pycache__|.*cache|.*-cache|.tox|.nox|.turbo|.gradle|.hypothesis|.nyc_output|.vite|.ipynb_checkpoints|.ccls*|.nx|\
             .angular|.expo|.metro|.swc|.wrangler|.benchmarks",
        ),
        (
            "build folder",
            "dist|dist-*|.next|.nuxt|.output|.svelte-kit|.astro|.docusaurus|.build|_build|_site|*.egg-info|htmlcov|cmake-build-*|\
             cmakefiles|deriveddata|zig-out|zig-cache|.stack-work|storybook-static|playwright-report|test-results|bazel-*|.serverless|\
             cdk.out|.aws-sam|lcov-report|.tmp|__generated__",
        ),
    ];
    // Under a source folder these are as likely to be the name of a module.
    const OUTSIDE_SOURCE: [(&str, &str); 5] = [
        ("build folder", "build|build-*|build_*|builddir|target|out|obj|bin|coverage|generated|artifacts"),
        ("dependency folder", "vendor|deps|env"),
        ("cache folder", "cache|caches"),
        ("log folder", "logs|log"),
        ("temporary folder", "tmp|temp|scratch"),
    ];
    const FILES: [(&str, &str); 4] = [
        ("log file", "*.log|*.log.*|*.log?|nohup.out"),
        (
            "temporary file",
            "*.tmp|*.temp|*.bak|*.orig|*.rej|*.swp|*.swo|*~|*.pid|.ds_store|thumbs.db|._*|core.dump|tmp.*|tmp_*|temp_*",
        ),
        (
            "build file",
            "*.o|*.obj|*.a|*.so|*.dylib|*.py[*]|*.pyc|*.pyo|*.class|*.out|*.aux|*.toc|*.bbl|*.blg|*.fls|*.fdb_latexmk|*.synctex.gz|*.gcda|\
             *.gcno|*.gcov|*.prof|*.profraw|*.tsbuildinfo|*.js.map|*.css.map|*.whl|.coverage|.coverage.*|coverage.*ml|coverage.json|\
             lcov.info|junit.xml|cmakecache.txt|*.beam|*.hi|*.d",
        ),
        (
            "lock file",
            "package-lock.json|yarn.lock|pnpm-lock.yaml|cargo.lock|poetry.lock|uv.lock|gemfile.lock|composer.lock|bun.lock*",
        ),
    ];
    let find = |table: &[(&'static str, &str)], name| {
        table.iter().find(|(_, names)| any_of(names, name)).map(|(noun, _)| *noun)
    };
    let mut in_source = false;
    for name in components(inside) {
        let is_folder = split_extension(name).1.is_empty();
        let found =
            find(&ALWAYS, name).or_else(|| find(&OUTSIDE_SOURCE, name).filter(|_| !in_source && is_folder));
        if found.is_some() {
            return found;
        }
        in_source |= any_of("src|lib|internal|pkg|cmd|scripts|tools|include|config", name);
    }
    find(&FILES, file_name(inside))
}

/// A file whose contents are seldom in git and cannot be typed again.
pub fn is_data(path: &str) -> bool {
    let extensions = "csv|tsv|parquet|jsonl|ndjson|xlsx|xls|h5|hdf5|pkl|pickle|npy|npz|pt|pth|ckpt|safetensors|dump|dat|\
        bson|avro|feather|arrow|psd|docx";
    let name = file_name(path);
    is_database(path)
        || any_of(extensions, split_extension(name).1)
        || any_of("*dump*.sql*|*backup*|*.sql.gz", name)
        || any_of("data/*|backups/*|uploads/*", path)
}

pub fn is_database(path: &str) -> bool {
    any_of("db|sqlite|sqlite3|duckdb|mdb|rdb|realm", split_extension(file_name(path)).1)
}

/// A name directly in the home folder that holds a large part of someone's life.
pub fn is_personal_folder(name: &str) -> bool {
    let folders = "documents|desktop|downloads|pictures|photos|music|videos|movies|library|dropbox|onedrive*|appdata|\
        projects|code|src|dev|work|workspace|repos|git|.ssh|.gnupg|.config|.local";
    any_of(folders, name)
}

pub fn is_system_tree(path: &str) -> bool {
    let trees = "/|/bin|/boot|/boot/*|/dev|/etc|/home|/lib|/lib32|/lib64|/opt|/proc|/root|/run|/sbin|/srv|/sys|/usr|/var|/mnt|\
        /media|/nix|/snap|/usr/bin|/usr/sbin|/usr/lib|/usr/lib64|/usr/local|/usr/share|/var/lib|/applications|/library|/system|\
        /system/library|/users|/volumes|/private|/private/etc|/private/var|/?|/mnt/?|/?/windows|/?/windows/system32|/?/users|\
        /?/program files|/?/program files (x86)|/?/programdata";
    any_of(trees, path)
}

/// Anybody's home folder.
pub fn is_a_home(path: &str) -> bool {
    path.rsplit_once('/').is_some_and(|(parent, _)| any_of("/home|/users|/?/users", parent))
}

/// Whether a name looks like a file's rather than a folder's.
pub fn looks_like_file(name: &str) -> bool {
    let extension = split_extension(name).1;
    (extension.starts_with(char::is_alphabetic)
        && extension.len() <= 7
        && !any_of("d|git|old|app|backup", extension))
        || any_of("makefile|dockerfile|license|readme|.*ignore|.*rc|.env*|.ds_store|.coverage", name)
}

/// A leading dot does not start an extension.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}
