//! `cargo xtask train`: runs `models/train/train.py`.

use anyhow::Result;
use std::path::PathBuf;
use xtask::paths;

#[derive(clap::Args)]
pub struct Options {
    /// The steps of the whole run, over which the learning rate falls to zero
    #[arg(long, default_value_t = 50_000)]
    steps: u32,
    /// Threads for training on the processor; a CUDA device is used if there is one
    #[arg(long, default_value_t = 1)]
    threads: u16,
    /// Without a checkpoint, start from the committed model and not from random weights
    #[arg(long)]
    from_committed: bool,
    /// The script `yamnet.py`, beside `yamnet.tflite`; needs shards from `dataset --with-audio`
    #[arg(long)]
    teacher: Option<PathBuf>,
    /// The shards of `cargo xtask dataset`
    #[arg(long, default_value_os_t = paths::get_cache_path("dataset"))]
    dataset: PathBuf,
    /// Where the run is saved, and resumed from
    #[arg(long, default_value_os_t = paths::get_cache_path("checkpoint.pt"))]
    checkpoint: PathBuf,
    /// Where the network is exported to
    #[arg(long, default_value_os_t = paths::get_project_path("models/timbrel.onnx"))]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let weights_path = options.checkpoint.with_extension("weights.pt");
    let mut command = xtask::process::create_python_command("models/train/train.py");
    command.arg("--dataset").arg(&options.dataset).arg("--checkpoint").arg(&options.checkpoint);
    command.arg("--out").arg(&weights_path).arg("--steps").arg(options.steps.to_string());
    command.arg("--threads").arg(options.threads.to_string());
    if options.from_committed {
        command.arg("--start-from").arg(paths::get_project_path("models/timbrel.onnx"));
    }
    if let Some(script) = &options.teacher {
        let teacher_path = options.dataset.join("teacher.npz");
        xtask::process::run_command(
            xtask::process::create_python_command("models/train/convert_teacher.py")
                .arg(script)
                .arg(&teacher_path),
        )?;
        command.arg("--teacher").arg(teacher_path);
    }
    xtask::process::run_command(&mut command)?;
    xtask::process::run_command(
        xtask::process::create_python_command("models/train/export.py").arg(weights_path).arg(&options.out),
    )?;
    println!("Exported {}. Run `cargo xtask fit` for the instruments.", options.out.display());
    Ok(())
}
