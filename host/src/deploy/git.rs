//! What a deploy asks of git.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::SystemTime,
};

use mudhost_config::{CONFIG_FILES, Folder};
use mudhost_deploy::releases::GitHead;

use crate::{Result, files::cannot};

pub struct Repository {
    /// The game's folder.
    root: PathBuf,
    /// Its path in the repository, with a final slash unless it is empty.
    prefix: String,
}

fn git(dir: &Path) -> Command {
    let mut git = Command::new("git");
    // A hook that deploys has these set for the repository that was pushed to.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(name);
    }
    git.current_dir(dir).stdin(Stdio::null()).arg("--no-optional-locks");
    git
}

fn output(git: &mut Command) -> Result<String> {
    let output = git.output().map_err(|error| format!("cannot run git: {error}"))?;
    if !output.status.success() {
        return Err(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim()).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}

impl Repository {
    pub fn open(root: &Path) -> Result<Self> {
        let prefix = output(git(root).args(["rev-parse", "--show-prefix"]))?;
        Ok(Self { root: root.into(), prefix })
    }

    pub fn at(root: &Path) -> Option<Self> {
        Self::open(root).ok()
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        output(git(&self.root).args(arguments))
    }

    pub fn commit_of(&self, name: &str) -> Option<String> {
        let name = format!("{name}^{{commit}}");
        self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name]).ok()
    }

    pub fn head(&self) -> Option<GitHead> {
        let branch = self.run(&["symbolic-ref", "--quiet", "HEAD"]).ok();
        Some(GitHead { commit: self.commit_of("HEAD")?, branch })
    }

    /// The game's plain files in a commit, but for its config and anything in `state/`.
    pub fn tracked(&self, commit: &str) -> Result<BTreeSet<String>> {
        let (listed, mut paths) = (self.run(&["ls-tree", "-r", "-z", commit])?, BTreeSet::new());
        for (about, path) in listed.split('\0').filter_map(|line| line.split_once('\t')) {
            if about.starts_with("160000") && path.starts_with("packs/") {
                return Err(format!(
                    "{path} is a submodule; check the ref out in another folder, and deploy that"
                )
                .into());
            }
            let is_own = CONFIG_FILES.contains(&path) || path.starts_with("state/");
            paths.extend((about.starts_with("100") && !is_own).then(|| path.into()));
        }
        Ok(paths)
    }

    /// Brings a folder in `state/` to a commit. It stays for the next deploy, whose build then
    /// compiles only what has changed.
    pub fn check_out(&self, live: &Folder, commit: &str) -> Result<Folder> {
        let (tree, index) = (live.state().join("checkout"), live.state().join("checkout.index"));
        fs::create_dir_all(&tree).map_err(cannot("make", &tree))?;
        // Only a deploy that was killed leaves it.
        let _ = fs::remove_file(index.with_extension("index.lock"));
        let git_dir = self.run(&["rev-parse", "--absolute-git-dir"])?;
        let in_tree = |arguments: &[&str]| {
            let mut git = git(&tree);
            git.env("GIT_DIR", &git_dir).env("GIT_WORK_TREE", &tree).env("GIT_INDEX_FILE", &index);
            output(git.args(["-c", "core.sparseCheckout=false"]).args(arguments))
        };
        in_tree(&["read-tree", "--reset", "-u", &format!("{commit}:{}", self.prefix)])?;
        in_tree(&[
            "clean",
            "-fdqx",
            "--exclude=/packs/*/target/",
            "--",
            "packs",
            "manifests",
            "locales",
        ])?;
        Ok(Folder::new(tree))
    }

    /// The files that differ from HEAD, or that git neither tracks nor ignores.
    pub fn uncommitted(&self) -> Result<BTreeSet<String>> {
        let status = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "."];
        let listed = self.run(&status)?;
        let paths = listed.split('\0').filter_map(|line| line.get(3..)?.strip_prefix(&self.prefix));
        Ok(paths.map(Into::into).collect())
    }

    /// Whether a commit or one before it, since that time, had a file with these very contents.
    pub fn has_had(&self, commit: &str, file: &Path, since: SystemTime) -> bool {
        let since = since.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let found = output(git(&self.root).arg("hash-object").arg(file)).and_then(|blob| {
            let (blob, since) = (format!("--find-object={blob}"), format!("--max-age={since}"));
            self.run(&["log", "-1", "--format=%H", &blob, &since, commit, "--"])
        });
        found.is_ok_and(|commits| !commits.is_empty())
    }

    /// Whether HEAD or a commit before it had the manifest of this pack.
    pub fn has_had_manifest(&self, pack: &str) -> bool {
        let paths = [pack, &pack.replace('-', "_")].map(|it| format!("manifests/{it}.toml"));
        let commits = self.run(&["log", "-1", "--format=%H", "--", &paths[0], &paths[1]]);
        commits.is_ok_and(|commits| !commits.is_empty())
    }

    /// Tells git what the folder holds. It moves no branch and writes none of the game's files.
    /// Returns a line that says so, if HEAD has moved.
    pub fn move_head(&self, GitHead { commit, branch }: &GitHead) -> Result<Option<String>> {
        if !self.prefix.is_empty() {
            return Err("the game is only a part of its repository".into());
        }
        let branch = branch.as_ref().filter(|it| self.commit_of(it).as_ref() == Some(commit));
        let head = self.head().filter(|head| head.commit == *commit);
        if head.is_some_and(|head| branch.is_none() || head.branch.as_ref() == branch) {
            return Ok(None);
        }
        let place = match branch {
            Some(branch) => {
                self.run(&["symbolic-ref", "-m", "mudhost deploy", "HEAD", branch])?;
                format!("on {}", branch.trim_start_matches("refs/heads/"))
            }
            None => {
                self.run(&["update-ref", "-m", "mudhost deploy", "--no-deref", "HEAD", commit])?;
                format!("detached at {commit:.8}")
            }
        };
        self.run(&["reset", "--quiet"])?;
        Ok(Some(format!("git's HEAD is {place}.")))
    }
}
