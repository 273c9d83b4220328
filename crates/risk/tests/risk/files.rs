//! What needs a real project on disk.

use std::fs;
use std::process::Command;

use beckon_core::action::Replacement;
use beckon_core::settings::risk::CommandRule;

use super::*;

struct Project(tempfile::TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn places(&self) -> Places {
        let home = self.0.path().canonicalize().unwrap();
        Places { project: home.join("shop"), cwd: home.join("shop"), home, beckon: Vec::new() }
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.places().project.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.places().project);
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
        assert!(git.output().unwrap().status.success());
    }

    fn rater(&self) -> Rater {
        Rater::new(self.places(), &RiskSettings::default())
    }

    /// The look-up gives up after 50 ms, which a busy machine can take.
    #[track_caller]
    fn check_stakes(&self, command: &str, expected: &str) {
        let mut found = Vec::new();
        for _ in 0..200 {
            found = self.rater().details(&shell(command)).stakes;
            if found == [expected] {
                break;
            }
        }
        assert_eq!(found, [expected]);
    }
}

#[test]
fn an_edit_names_its_file_and_counts_its_lines() {
    let project = Project::with(&[("src/a.rs", "one\ntwo\nthree\n")]);
    let replacements = vec![Replacement { old: "two\n".into(), new: "2\n2.5\n".into(), everywhere: false }];
    let edit = Action::Edit { path: "src/a.rs".into(), replacements };
    assert_eq!(
        said(project.rater().rate(&edit)),
        "Medium risk. Edits src/a.rs, adding 2 lines and removing 1."
    );
    assert!(project.rater().details(&edit).text.ends_with(" one\n-two\n+2\n+2.5\n three\n"));
}

#[cfg(unix)]
#[test]
fn a_path_is_judged_after_following_links() {
    let project = Project::with(&[("../.bashrc", ""), ("README.md", "")]);
    std::os::unix::fs::symlink("../.bashrc", project.places().project.join("notes.txt")).unwrap();
    let write = Action::Write { path: "notes.txt".into(), content: "x".into() };
    assert_eq!(project.rater().rate(&write).tier, Tier::High);
}

#[test]
fn details_say_what_would_be_lost() {
    let project = Project::with(&[("src/a", "1"), ("src/b", "2"), ("docs/c", "3")]);
    ["init -q", "add .", "commit -qm start"].into_iter().for_each(|arguments| project.git(arguments));
    project.write("src/a", "changed");
    project.write("src/new", "4");
    project.check_stakes("rm -rf src", "Deleting src removes 3 files, of which git could not bring back 2.");
    project.check_stakes("rm -rf docs", "Deleting docs removes 1 file, which git could bring back.");
    project.check_stakes("git reset --hard", "This repository has uncommitted changes in 1 file.");
}

#[test]
fn the_users_rules_teach_programs_and_protect_paths() {
    let says = Some("lists the servers".into());
    let settings = RiskSettings {
        protected: vec!["migrations".into()],
        commands: vec![CommandRule { pattern: "fleet list".into(), tier: Tier::Low, says }],
        ..RiskSettings::default()
    };
    let rater = Rater::new(labelled::places(), &settings);
    assert_eq!(said(rater.rate(&shell("fleet list --all"))), "Low risk. Lists the servers.");
    for command in ["fleet destroy", "fleet list > ~/.bashrc", "touch db/migrations/1.sql"] {
        assert_eq!(rater.rate(&shell(command)).tier, Tier::High, "{command}");
    }
}

#[test]
fn a_projects_file_raises_a_tier_but_never_lowers_one() {
    let rules = "\u{FEFF}[risk]\r\ndisposable = ['src']\r\ncommands = [\r\n\t{ match = 'make seed', tier = 'critical' },\r\n\
        \t{ match = 'git push', tier = 'low' },\r\n\t{ match = 'mystery', tier = 'low' },\r\n]\r\n";
    let project = Project::with(&[(".beckon.toml", rules)]);
    let tiers = ["make seed", "git push", "mystery", "rm -rf src"]
        .map(|command| project.rater().rate(&shell(command)).tier);
    assert_eq!(tiers, [Tier::Critical, Tier::High, Tier::High, Tier::High]);
    project.write(".beckon.toml", "[risk]\nprotected = 3");
    assert!(project.rater().rules_fault().unwrap().contains("line 2"));
    assert_eq!(project.rater().rate(&shell("ls")).tier, Tier::High);
}
