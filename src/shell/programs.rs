//! What is known about each program. To teach the classifier a new tool, add its name here.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Category::{self, Build, Debug, Deploy, Explore, Network, Other, Run, Test};
use super::command::SimpleCommand;
use super::{git, is_among};
use Kind::{Always, BySubcommand, Interpreter, SetUp, TaskRunner, VersionControl};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Always(Category),
    /// Prepares or decorates another command.
    SetUp,
    VersionControl,
    /// Runs a script, whose name may tell more.
    Interpreter,
    /// Its subcommand decides; the category is for the subcommands that say nothing.
    BySubcommand(Category),
    /// Its operands name the project's own tasks; the category is for the names that say nothing.
    TaskRunner(Category),
}

const PROGRAMS: &[(Kind, &str)] = &[
    (
        SetUp,
        "cd pushd popd export unset set source . echo printf sleep true false : exit return wait read local declare \
         trap shopt alias umask ulimit clear yes seq tee xargs break continue disown deactivate set-location \
         write-host \
         write-output start-sleep out-null",
    ),
    (VersionControl, "git gh jj glab hg svn gt tig git-lfs"),
    (
        Always(Explore),
        "ls ll dir cat bat head tail less more nl tac wc find fd fdfind rg grep egrep fgrep zgrep zcat ag ack ast-grep \
         tree eza exa stat file du df pwd which whereis where type command hash whoami id groups uname hostname date \
         env printenv realpath readlink basename dirname diff cmp comm sort uniq cut tr column paste fold rev sed gsed \
         awk gawk jq yq xmllint xxd hexdump od strings base64 md5 md5sum shasum sha1sum sha256sum cksum test [ [[ man \
         tldr cloc tokei scc locate mdfind nproc arch sw_vers lscpu lsblk lsb_release getconf locale history json.tool \
         pdftotext pdfinfo identify ffprobe findstr get-content gc get-childitem gci get-item select-string \
         test-path get-command get-location resolve-path select-object where-object foreach-object measure-object \
         sort-object format-table format-list out-string convertfrom-json",
    ),
    (
        Always(Other),
        "mkdir rmdir rm mv cp ln touch chmod chown chgrp unlink install mktemp tar zip unzip gzip gunzip xz zstd 7z \
         patch apply_patch truncate dd split trash rename sd open xdg-open code vim nano pbcopy pbpaste xattr mount \
         umount tmux screen crontab defaults ssh-keygen ssh-add gpg dos2unix convert magick sips ffmpeg del copy move \
         new-item remove-item move-item copy-item rename-item set-content add-content out-file expand-archive",
    ),
    (
        Always(Test),
        "pytest py.test unittest doctest nose2 tox nox behave coverage jest vitest mocha ava tap uvu jasmine karma c8 \
         nyc wdio testcafe stryker rspec cucumber phpunit pest paratest behat ctest gotestsum ginkgo prove bats busted \
         hyperfine benchstat k6 wrk ab locust newman cargo-nextest invoke-pester",
    ),
    (
        Always(Build),
        "gcc g++ cc c++ clang clang++ cl ld as ar nasm nvcc gfortran rustc rustfmt wasm-pack javac kotlinc scalac \
         swiftc ghc csc msbuild cmake configure autoconf autoreconf tsc tsgo vue-tsc svelte-check esbuild swc babel \
         rollup rolldown tsup tsdown sass postcss tailwindcss eslint oxlint biome prettier dprint stylelint ultracite \
         knip markdownlint markdownlint-cli2 cspell codespell typos ruff black isort flake8 pylint pyflakes autopep8 \
         mypy pyright basedpyright ty pyrefly bandit py_compile compileall build venv virtualenv pip-compile \
         pyinstaller sphinx-build gofmt gofumpt goimports golangci-lint staticcheck govulncheck gosec protoc buf sqlc \
         mockgen rubocop standardrb brakeman srb phpstan psalm phpcs phpcbf php-cs-fixer pint ktlint detekt swiftlint \
         swiftformat xcodegen clang-format clang-tidy cppcheck shellcheck shfmt hadolint actionlint yamllint tflint \
         sqlfluff stylua luacheck semgrep pre-commit prek lefthook lint-staged pdflatex xelatex latexmk typst",
    ),
    (
        Always(Deploy),
        "docker docker-compose podman podman-compose buildah nerdctl colima kubectl oc helm helmfile kustomize kind \
         minikube k3d skaffold argocd flux eksctl terraform tofu terragrunt pulumi cdk sam serverless sls sst ansible \
         ansible-playbook packer vagrant nomad aws gcloud gsutil az azd doctl heroku fly flyctl vercel netlify \
         wrangler firebase railway supabase kamal cap systemctl service launchctl supervisorctl pm2 nginx certbot \
         twine goreleaser semantic-release release-it gh-pages fastlane eas vsce start-service stop-service \
         restart-service",
    ),
    (
        Always(Network),
        "curl wget http https xh aria2c ssh scp sftp ftp rsync mosh sshpass ssh-keyscan ssh-copy-id ping ping6 dig \
         nslookup host whois traceroute tracert mtr nc ncat netcat socat telnet nmap grpcurl websocat wscat ip \
         ifconfig ipconfig ngrok cloudflared tailscale invoke-webrequest iwr invoke-restmethod irm test-connection \
         test-netconnection resolve-dnsname",
    ),
    (
        Always(Debug),
        "gdb lldb rust-gdb rust-lldb dlv pdb ipdb debugpy jdb rr valgrind strace ltrace dtrace dtruss bpftrace perf \
         py-spy cprofile memray pprof flamegraph samply heaptrack sample leaks jstack jmap jcmd jps ps pgrep pidof \
         pstree top htop free uptime vmstat iostat nvidia-smi lsof fuser netstat ss tcpdump kill pkill killall \
         kill-port jobs journalctl dmesg log coredumpctl objdump readelf nm ldd otool addr2line tasklist taskkill \
         get-process stop-process get-nettcpconnection get-winevent",
    ),
    (
        Always(Run),
        "uvicorn gunicorn flask streamlit jupyter celery http.server nodemon serve http-server electron air psql mysql \
         sqlite3 duckdb mongosh redis-cli alembic",
    ),
    (
        Interpreter,
        "python py pypy node tsx ts-node vite-node ruby perl php lua rscript julia java elixir sh bash zsh dash \
         powershell pwsh osascript",
    ),
    (
        BySubcommand(Build),
        "cargo cross rustup go pip pipx uv poetry pipenv pdm rye conda mamba micromamba maturin gem bundle dotnet \
         nuget swift pod zig stack cabal dune opam meson conan vcpkg nix apt apt-get dnf yum apk pacman brew choco \
         winget scoop nvm fnm pyenv rbenv asdf webpack parcel hugo jekyll mkdocs mdbook",
    ),
    (
        BySubcommand(Run),
        "vite next nuxt nuxi astro remix ng nest expo react-native react-scripts storybook tauri trunk flutter dart \
         rails artisan manage.py django-admin setup.py prisma drizzle-kit",
    ),
    (BySubcommand(Test), "playwright cypress detox"),
    (TaskRunner(Build), "make gmake ninja gradle gradlew mvn mvnw ant sbt lein bazel bazelisk buck2 xcodebuild"),
    (TaskRunner(Run), "npm pnpm yarn bun deno turbo nx lerna just task mise rake mix composer hatch pixi poe mage"),
];

/// The words that subcommands, tasks and scripts are named with.
const TASK_WORDS: &[(Category, &str)] = &[
    (
        Test,
        "test tests t spec specs e2e unit unittest integration bench benchmark benchmarks coverage cov nextest \
         tarpaulin miri mutants fuzz smoke verify runtests",
    ),
    (Deploy, "deploy publish release ship upload push docker rollout k8s"),
    (
        Build,
        "build b compile bundle assemble package pack dist install i ci add remove uninstall update upgrade sync lock \
         restore get tidy deps dedupe rebuild lint clippy vet fmt format fix check typecheck types analyze validate \
         generate gen codegen doc docs clean credo dialyzer",
    ),
    (Run, "run r start dev serve server preview watch exec migrate seed demo example script"),
    (Debug, "debug profile pprof flamegraph logs"),
    (
        Explore,
        "list ls show view info tree why explain outdated search freeze metadata env version help which tasks root \
         config dependencies",
    ),
];

/// Programs whose exit code is an answer, the arguments that make it one (if any are needed), and the code.
const ANSWERS: &[(&str, &str, i32)] = &[
    ("grep egrep fgrep zgrep rg ag ack ast-grep findstr diff cmp test [ [[ expr", "", 1),
    ("which whereis where type command hash printenv pgrep pkill pidof killall lsof fuser ps", "", 1),
    // How `xargs` passes on a `grep` without a match.
    ("grep egrep fgrep rg", "", 123),
    (
        "git",
        "grep diff diff-index diff-files check-ignore merge-base show-ref rev-parse symbolic-ref cat-file config",
        1,
    ),
    ("gh", "checks", 8),
    ("jq yq", "-e --exit-status", 1),
    ("kill", "-0", 1),
    ("nc", "-z -zv -vz", 1),
    ("npm pnpm yarn", "outdated", 1),
    ("kubectl", "diff", 1),
    ("terraform tofu", "-detailed-exitcode", 2),
    ("systemctl", "status is-active", 3),
];

pub(super) fn kind(program: &str) -> Option<Kind> {
    static KINDS: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| index(PROGRAMS));
    KINDS.get(program).copied()
}

pub(super) fn has_subcommands(program: &str) -> bool {
    matches!(kind(program), Some(BySubcommand(_) | TaskRunner(_) | VersionControl))
}

pub(super) fn task_word(word: &str) -> Option<Category> {
    static WORDS: LazyLock<FxHashMap<&str, Category>> = LazyLock::new(|| index(TASK_WORDS));
    WORDS.get(word).copied()
}

fn index<T: Copy>(table: &[(T, &'static str)]) -> FxHashMap<&'static str, T> {
    table.iter().flat_map(|&(value, names)| names.split(' ').map(move |name| (name, value))).collect()
}

pub(super) fn answers_with(command: &SimpleCommand, code: i32) -> bool {
    let is_given = |words: &str| words.is_empty() || command.args.iter().any(|arg| is_among(&arg.text, words));
    ANSWERS.iter().any(|&(names, words, answer)| answer == code && is_among(&command.program, names) && is_given(words))
}

pub(super) fn quotes_text(command: &SimpleCommand) -> bool {
    match command.program.as_str() {
        "git" => git::subcommand(command).is_some_and(|(name, _)| is_among(name, "log show diff grep blame")),
        program => is_among(program, "cat bat head tail nl sed awk grep egrep rg jq gh journalctl get-content"),
    }
}

pub(super) fn speaks_for_itself(command: &SimpleCommand) -> bool {
    match kind(&command.program) {
        Some(Always(_) | VersionControl) => true,
        Some(BySubcommand(_)) => command.purpose.category != Run,
        Some(SetUp | Interpreter | TaskRunner(_)) | None => false,
    }
}
