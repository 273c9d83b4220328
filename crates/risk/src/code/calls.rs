//! What the calls in inline code do.

use super::Language;
use super::evaluate::{Arguments, Evaluator, Value};
use super::sql::{self, Database, Deed};
use super::tokens::Token;
use crate::effect::{Access, Kind};
use crate::hole::{self, Hole};
use crate::pattern::any_of;
use crate::place::{SOME_FILES, names};
use crate::programs::network;
use crate::speak;
use crate::syntax::Dialect;
use crate::walk::Stream;

#[derive(Clone, Copy)]
enum Meaning {
    File(Access),
    Open,
    /// From the first argument to the second.
    Transfer(Access),
    Command,
    Evaluate,
    Request,
    Query,
    Connect,
    Database(Deed),
    Act(Kind, &'static str),
    ChangeFolder,
    Module,
    /// Gives its arguments, joined into one path.
    Path,
    Glob,
    Listing,
    Home,
    Here,
    Temporary,
    Variable,
    Environment,
}

/// Patterns over the whole dotted name; one that starts with a dot is a method of some value. The first match wins.
const CALLS: &[(&str, Meaning)] = &[
    (
        "*rmtree|*.rm_rf|*.rm_r|rm_rf|*.remove_dir|*.remove_entry*|*remove_tree|*rimraf*|*rmSync|fs*.rm|rm|*rmdirSync|fs*.rmdir|\
         *removeSync|*emptyDirSync|fs*.remove|Deno.remove|File.rm_rf*",
        Meaning::File(Access::DeleteTree),
    ),
    (
        "os.remove|*unlink|*unlinkSync|File.delete|FileUtils.rm|FileUtils.rm_f|file.remove|*send2trash",
        Meaning::File(Access::Delete),
    ),
    ("os.truncate|*truncateSync|File.truncate", Meaning::File(Access::Empty)),
    (
        "*.write_text|*.write_bytes|*writeFile|*writeFileSync|*createWriteStream|*writeTextFile*|File.write|IO.write|Bun.write|file_put_contents",
        Meaning::File(Access::Write),
    ),
    ("*appendFile|*appendFileSync", Meaning::File(Access::Append)),
    (
        "*.read_text|*.read_bytes|*readFile|*readFileSync|*createReadStream|*readTextFile*|File.read*|IO.read*|Bun.file|\
         file_get_contents|*.load_file|*.read_csv|*.read_json",
        Meaning::File(Access::Read),
    ),
    ("*mkdir|*mkdirSync|*makedirs|*.mkdir_p|*.touch", Meaning::File(Access::Create)),
    ("*chmod|*chmodSync|*chown|*chownSync", Meaning::File(Access::Permit)),
    ("open|.open|io.open|codecs.open|File.open|File.new|fopen|*openSync", Meaning::Open),
    (
        "shutil.move|os.rename|os.replace|*renameSync|fs*.rename|File.rename|FileUtils.mv|rename",
        Meaning::Transfer(Access::Move),
    ),
    (
        "shutil.copy*|*copyFile|*copyFileSync|*cpSync|FileUtils.cp*|os.symlink|*symlinkSync",
        Meaning::Transfer(Access::Read),
    ),
    (
        "system|os.system|os.popen|os.exec*|os.spawn*|os.execute|io.popen|subprocess.run|subprocess.call|subprocess.check_*|\
         subprocess.Popen|subprocess.get*output|pty.spawn|*execSync|*execFile|*execFileSync|*spawnSync|spawn|child_process.exec|\
         child_process.spawn|execa*|Bun.spawn|shell_exec|passthru|popen|proc_open|IO.popen|Open3.*|Kernel.system|System.cmd",
        Meaning::Command,
    ),
    (
        "eval|exec|Function|vm.run*|instance_eval|builtins.eval|builtins.exec|runpy.run_path",
        Meaning::Evaluate,
    ),
    (
        "fetch|requests.*|httpx.*|axios|axios.*|*urlopen|*urlretrieve|*request.Request|http.get|https.get|http.request|https.request|\
         Net.HTTP.*|URI.open",
        Meaning::Request,
    ),
    (
        "*.execute|*.executescript|*.executemany|*.query|*.exec|*.$executeRaw*|*.raw|DB.statement|*.exec_driver_sql",
        Meaning::Query,
    ),
    (
        "psycopg*.connect|*create_engine|*MongoClient|*mysql*.connect|sqlite3.connect|*.from_url",
        Meaning::Connect,
    ),
    ("*dropDatabase|*.drop_database", Meaning::Database(Deed::DropDatabase)),
    ("*.drop_all|*.flushall|*.flushdb|*.flushAll|*.dropAllTables", Meaning::Database(Deed::EmptyDatabase)),
    ("db.*.drop|*.drop_collection|*.drop_table|*.dropTable", Meaning::Database(Deed::DropTable)),
    (
        "*.deleteMany|*.delete_many|*.delete_all|*.destroy_all|db.*.remove",
        Meaning::Database(Deed::DeleteRows),
    ),
    ("*.updateMany|*.update_many|*.update_all", Meaning::Database(Deed::UpdateRows)),
    ("db.*.insert*|db.*.updateOne|db.*.deleteOne|db.*.createIndex", Meaning::Database(Deed::Write)),
    (
        "*.delete_bucket|*.terminate_instances|*.delete_db_*|*.delete_table|*.delete_stack|*.delete_cluster",
        Meaning::Act(Kind::Destroy, "destroys cloud infrastructure"),
    ),
    (
        "*.delete_object*|*.put_object|*.upload_file*|*.sendmail|*.send_message|*.push_to_hub|*.sendall",
        Meaning::Act(Kind::Remote, "sends or changes data on a remote service"),
    ),
    ("*.get_secret_value|keyring.get_password", Meaning::Act(Kind::Secret, "reads a stored secret")),
    ("os.kill|os.killpg|process.kill|Process.kill", Meaning::Act(Kind::System, "kills a process")),
    ("os.dup2", Meaning::Act(Kind::Opaque, "hands its input and output to another connection")),
    ("*chdir", Meaning::ChangeFolder),
    ("require|__import__|import|*import_module", Meaning::Module),
    (
        "*Path|*path.join|*path.resolve|File.join|*.expanduser|*.expand_path|*.abspath|*.realpath|.resolve|.joinpath|str|sorted|list|text",
        Meaning::Path,
    ),
    ("*glob|*globSync", Meaning::Glob),
    ("*listdir|.iterdir|*readdirSync|*scandir", Meaning::Listing),
    ("*Path.home|*homedir|Dir.home", Meaning::Home),
    ("*Path.cwd|*getcwd|process.cwd|Dir.pwd", Meaning::Here),
    ("tempfile.*|*tmpdir|*mkdtemp*", Meaning::Temporary),
    ("*getenv|*environ.get|ENV.fetch|Deno.env.get", Meaning::Variable),
    (
        "*environ.items|*environ.values|ENV.each*|ENV.to_*|ENV.inspect|Deno.env.toObject|*dotenv_values",
        Meaning::Environment,
    ),
];

fn meaning(name: &str) -> Option<Meaning> {
    CALLS.iter().find(|(names, _)| !name.is_empty() && any_of(names, name)).map(|&(_, meaning)| meaning)
}

impl Evaluator<'_, '_> {
    pub fn takes_bare_arguments(&mut self, name: &str) -> bool {
        self.walker.spend(40) && meaning(name).is_some_and(|meaning| !matches!(meaning, Meaning::Path))
    }

    pub fn call(&mut self, name: &str, receiver: Option<Value>, arguments: &Arguments) -> Value {
        self.walker.spend(40 + name.len() * 4);
        let values = arguments.values.as_slice();
        let first = values.first().cloned().unwrap_or_else(Value::unknown);
        let meaning = match meaning(name) {
            // Only in Python does `exec` take code rather than a command.
            Some(Meaning::Evaluate) if name == "exec" && self.language != Language::Python => {
                Meaning::Command
            }
            Some(meaning) => meaning,
            None if any_of(".delete|*.truncate", name)
                && values.is_empty()
                && !any_of("f.*|.truncate", name) =>
            {
                Meaning::Database(Deed::DeleteRows)
            }
            None if name == ".split" && values.is_empty() => {
                return receiver.map_or_else(Value::unknown, |text| {
                    Value::List(text.text().split_whitespace().map(String::from).collect())
                });
            }
            // What was downloaded stays so through `.read()` and the like.
            None => {
                return receiver
                    .filter(|value| Hole::Download.is_in(&value.text()))
                    .unwrap_or_else(Value::unknown);
            }
        };
        // A path object is the subject of its own methods, even one that we could not follow.
        let is_method = receiver.is_some() || any_of("*.write_text|*.write_bytes|*.read_text", name);
        let (subject, rest) = match is_method {
            true => (receiver.unwrap_or_else(Value::unknown), values),
            false => (first.clone(), values.get(1..).unwrap_or_default()),
        };
        match meaning {
            Meaning::File(Access::Write) if rest.first() == Some(&Value::Text(String::new())) => {
                self.file(Access::Empty, &subject)
            }
            Meaning::File(access) => self.file(access, &subject),
            Meaning::Open => self.open(&subject, rest, arguments),
            Meaning::Transfer(access) => {
                self.file(access, &subject);
                self.file(Access::Write, rest.first().unwrap_or(&Value::unknown()));
            }
            Meaning::Command => self.command(values),
            Meaning::Evaluate if Hole::Download.is_in(&first.text()) => {
                crate::programs::run_computed(self.walker, &first.text())
            }
            Meaning::Evaluate => self.walker.act(Kind::Opaque, "evaluates text as code"),
            Meaning::Request => return self.request(name, &first.text(), arguments),
            Meaning::Query if sql::is_statement(&first.text()) => {
                sql::read(self.walker, &first.text(), &self.database)
            }
            Meaning::Query => {}
            Meaning::Connect => self.connect(name, &first.text()),
            Meaning::Database(deed) => sql::note(self.walker, deed, "", &self.database),
            Meaning::Act(kind, phrase) => self.walker.act(kind, phrase),
            Meaning::ChangeFolder => self.walker.change_folder(&first.text()),
            Meaning::Module => {
                let module = first.text();
                if module.ends_with(".json") {
                    self.walker.file_or_aside(Access::Read, &module, true);
                }
                return Value::Name(module.trim_start_matches("node:").replace('/', "."));
            }
            Meaning::Path if rest.is_empty() && (is_method || !values.is_empty()) => return subject,
            Meaning::Path if values.is_empty() => return Value::Text(".".into()),
            Meaning::Path => {
                return Value::Text(
                    [&subject].into_iter().chain(rest).map(Value::text).collect::<Vec<_>>().join("/"),
                );
            }
            Meaning::Glob if is_method => {
                return Value::Text(format!(
                    "{}/{}{}",
                    subject.text(),
                    if name == ".rglob" { "**/" } else { "" },
                    first.text()
                ));
            }
            Meaning::Glob => return subject,
            Meaning::Listing if is_method => return Value::Text(format!("{}/{SOME_FILES}", subject.text())),
            Meaning::Listing => return Value::Text(SOME_FILES.into()),
            Meaning::Home => return Value::Text(self.walker.ground.home.clone()),
            Meaning::Here => return Value::Text(self.walker.shell.cwd.clone()),
            Meaning::Temporary => return Value::Text(format!("/tmp/{}", Hole::Label.text())),
            Meaning::Variable => return self.environment_variable(&first.text()),
            Meaning::Environment => self.whole_environment(),
        }
        Value::unknown()
    }

    fn file(&mut self, access: Access, paths: &Value) {
        for path in paths.items() {
            if hole::starts_unknown(&path) && hole::variables(&path).next().is_none() && !access.deletes() {
                self.writes_unknown |= access.changes();
                // The end of the path may still give a secret away.
                self.walker.file_or_aside(
                    if access.changes() { Access::Measure } else { access },
                    &path,
                    true,
                );
            } else if path.contains("://") {
                network::request(self.walker, "get", &path);
            } else {
                let path = self.walker.ground.resolve(&self.walker.shell.cwd, &path);
                self.walker.file_or_aside(access, &path, !access.changes());
            }
        }
    }

    /// When we lost track of a path that is written, any path that the code names may be it.
    pub fn judge_possible_targets(&mut self) {
        for token in self.tokens {
            let Token::Text(text) = token else { continue };
            if text.len() > 2 && !text.contains([' ', '\n', ':']) && self.walker.spend(60) {
                let path = self.walker.ground.resolve(&self.walker.shell.cwd, text);
                let lower = path.to_lowercase();
                let is_outside =
                    any_of("~/*|../*|/etc/*|/usr/*|/var/*|/opt/*|/home/*|/Users/*|/root/*", text);
                if is_outside
                    || names::guarded(&lower).is_some()
                    || (text.contains('.') && names::is_secret(&lower))
                {
                    self.walker.file_or_aside(Access::Write, &path, true);
                }
            }
        }
        self.walker.act(Kind::Change, "writes files that the code chooses");
    }

    fn open(&mut self, subject: &Value, rest: &[Value], arguments: &Arguments) {
        let named = arguments.named.iter().find(|(key, _)| key == "mode").map(|(_, mode)| mode);
        let mode = named.or(rest.first()).map(Value::text).unwrap_or_default();
        if self.language == Language::Perl {
            let target = rest.iter().map(Value::text).collect::<String>();
            let path = Value::Text(target.trim_start_matches(['<', '>', '+', ' ']).into());
            return match target.contains('|') {
                true => self.shell(target.trim_matches(['|', '-', ' '])),
                false => self.file(if target.contains('>') { Access::Write } else { Access::Read }, &path),
            };
        }
        let access = match mode.chars().next() {
            Some('w' | 'x') => Access::Write,
            Some('a') => Access::Append,
            _ if mode.contains('+') => Access::Edit,
            _ => Access::Read,
        };
        self.file(access, subject);
    }

    fn command(&mut self, values: &[Value]) {
        match values {
            [Value::List(words), ..] => drop(self.walker.run(words, &Stream::Nothing)),
            [Value::Text(program), Value::List(rest), ..] => {
                self.walker.run(&[std::slice::from_ref(program), rest].concat(), &Stream::Nothing);
            }
            [Value::Text(program), _, ..] if self.language.is_shell_like() && !program.contains(' ') => {
                self.walker.run(&values.iter().map(Value::text).collect::<Vec<_>>(), &Stream::Nothing);
            }
            _ => self.shell(&values.first().map_or_else(|| Hole::Output.text(), Value::text)),
        }
    }

    pub fn shell(&mut self, command: &str) {
        self.walker.child_script(command, Dialect::Bash, &[], &Stream::Nothing);
    }

    fn request(&mut self, name: &str, url: &str, arguments: &Arguments) -> Value {
        let named = |wanted: &str| {
            arguments.named.iter().find(|(key, _)| any_of(wanted, key)).map(|(_, value)| value.text())
        };
        let last = name.rsplit('.').next().unwrap_or(name);
        let method = match named("method") {
            Some(method) => method,
            None if any_of("post*|put|patch|delete", last) => last.into(),
            None if named("data|body").is_some() => "post".into(),
            None if any_of("Session|Client|AsyncClient|create", last) => {
                return Value::Name("requests".into());
            }
            None => "get".into(),
        };
        network::request(self.walker, &method, url);
        Value::Text(Hole::Download.text())
    }

    fn connect(&mut self, name: &str, address: &str) {
        self.database = match address.contains("://") && !address.starts_with("sqlite") {
            _ if address == ":memory:" => Database::Memory,
            _ if name.starts_with("sqlite") && !hole::is_unknown(address) => {
                Database::File(speak::name(address))
            }
            true if !network::is_local(address) => Database::Remote(Some(speak::host(address))),
            _ => Database::Unknown,
        };
    }

    pub fn environment_variable(&mut self, name: &str) -> Value {
        if names::is_secret_variable(name) {
            self.walker.act(Kind::Secret, format!("reads the secret {}", speak::name(name)));
        }
        Value::Text(self.walker.variable(name).concat())
    }

    pub fn whole_environment(&mut self) {
        self.walker.act(Kind::Secret, "reads all environment variables, which may hold secrets");
    }
}
