//! `cargo xtask dataset`: shards of labelled examples, as features from the product's front end.
//!
//! `scene` chooses what plays, `stems` and `players` render it, `example` mixes it, `targets` labels each
//! block, and `shard` stores the result.

mod arrangement;
mod ensemble;
mod example;
mod excerpt;
mod label;
mod library;
mod players;
pub mod programs;
mod scene;
pub mod shard;
mod stems;
mod targets;

use crate::corpus;
use crate::render::soundfont::{Font, FontData};
use crate::render::{effects, rng::Rng, room::Rooms};
use anyhow::Result;
use library::Library;
use rayon::prelude::*;
use shard::{ShardIndex, ShardWriter};
use std::fs;
use std::path::{Path, PathBuf};
use timbrel::dsp::compute_fingerprint;
use timbrel::{Group, Role};
use xtask::paths;

/// Where the audio comes from.
#[derive(clap::Args)]
pub struct Sources {
    /// The list of audio
    #[arg(long, default_value_os_t = paths::get_project_path("models/data/corpus.tsv"))]
    pub manifest: PathBuf,
    /// The directory that the list's files are in
    #[arg(long, default_value_os_t = paths::get_cache_path("corpus"))]
    pub corpus: PathBuf,
    /// The directory with the sf2/ and sf3/ of Debian's soundfonts
    #[arg(long, default_value = "/usr/share/sounds")]
    pub soundfonts: PathBuf,
}

#[derive(clap::Args)]
pub struct Options {
    /// The number of training shards; those that exist and are up to date are kept
    #[arg(long, default_value_t = 1200)]
    shards: u64,
    /// The number of three-second examples in a shard
    #[arg(long, default_value_t = 1024)]
    shard_size: usize,
    /// The number of validation shards, which have the held-out sources alone
    #[arg(long, default_value_t = 6)]
    validation_shards: u64,
    #[command(flatten)]
    sources: Sources,
    /// The sources that are kept out of training, one on each line
    #[arg(long, default_value_os_t = paths::get_project_path("models/data/held_out.txt"))]
    held_out: PathBuf,
    /// Also write each example's audio, which `train --teacher` reads and then deletes
    #[arg(long)]
    with_audio: bool,
    /// The output directory
    #[arg(long, default_value_os_t = paths::get_cache_path("dataset"))]
    out: PathBuf,
}

/// What all threads share while they render one split of the dataset.
struct Split {
    name: &'static str,
    shard_count: u64,
    library: Library,
    fonts: Vec<FontData>,
    rooms: Rooms,
    reverb_returns: Rooms,
    with_audio: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let Sources { manifest, corpus, soundfonts } = &options.sources;
    let held_out_sources = fs::read_to_string(&options.held_out)?;
    let (held_out_rows, training_rows): (Vec<_>, Vec<_>) = corpus::read_manifest(manifest)?
        .into_iter()
        .partition(|row| held_out_sources.lines().any(|source| source == row.source));
    let fingerprint = write_description(options, &held_out_sources)?;
    let read_font = |(path, _): &(&str, f32)| FontData::read(&soundfonts.join(path));
    let fonts = programs::FONTS.iter().map(read_font).collect::<Result<_>>()?;
    for (name, shard_count, rows, fonts, with_audio) in [
        ("validation", options.validation_shards, held_out_rows, Vec::new(), false),
        ("train", options.shards, training_rows, fonts, options.with_audio),
    ] {
        let (library, rng) = (Library::load(&rows, corpus)?, &mut Rng::new(0));
        let (rooms, reverb_returns) = (Rooms::new(rng, &library.rooms), Rooms::create_returns(rng));
        let split = Split { name, shard_count, library, fonts, rooms, reverb_returns, with_audio };
        (0..split.shard_count)
            .par_bridge()
            .try_for_each(|index| write_shard(&split, index, options, fingerprint))?;
    }
    Ok(())
}

/// Writes `dataset.json`, which gives the training code the layout of the shards and the taxonomy. Returns
/// the fingerprint that marks the shards of this front end, taxonomy, corpus and options.
fn write_description(options: &Options, held_out_sources: &str) -> Result<u64> {
    let heads = targets::HEADS.map(|(name, size, target_size)| serde_json::json!({"name": name, "size": size, "target_size": target_size}));
    let mut description = serde_json::json!({
        "heads": heads,
        "groups": Group::ALL,
        "roles": Vec::from_iter(Role::all()),
        "example_blocks": example::EXAMPLE_BLOCKS,
        "shard_size": options.shard_size,
        "max_pcen": shard::MAX_PCEN,
        "with_audio": options.with_audio,
    });
    let probe_features =
        shard::encode_features(&effects::generate_noise(&mut Rng::new(0), example::BLOCK_SAMPLES))?;
    let inputs = [
        description.to_string().into_bytes(),
        probe_features,
        fs::read(&options.sources.manifest)?,
        held_out_sources.into(),
    ];
    let fingerprint = compute_fingerprint(&inputs.concat());
    description["fingerprint"] = fingerprint.into();
    fs::create_dir_all(&options.out)?;
    fs::write(options.out.join("dataset.json"), description.to_string())?;
    Ok(fingerprint)
}

fn write_shard(split: &Split, index: u64, options: &Options, fingerprint: u64) -> Result<()> {
    let name = format!("{}-{index:04}", split.name);
    let base_path = Path::new(&options.out).join(&name);
    if ShardIndex::read(&base_path).is_ok_and(|shard| shard.fingerprint == fingerprint) {
        return Ok(());
    }
    let (start_time, rng) = (std::time::Instant::now(), &mut Rng::new(compute_fingerprint(name.as_bytes())));
    let fonts = split.fonts.iter().map(Font::new).collect::<Result<_>>()?;
    let sampler = players::SourceSampler { library: &split.library, fonts };
    let mut factory = stems::StemFactory::new(sampler, &split.rooms, &split.reverb_returns);
    let mut writer = ShardWriter::default();
    while writer.get_example_count() < options.shard_size {
        let scenes = scene::draw_scenes(rng, &mut factory, example::EXAMPLE_SAMPLES).unwrap_or_default();
        let examples = scenes.into_iter().filter_map(|scene| example::mix_example(rng, &factory, scene));
        examples
            .take(options.shard_size - writer.get_example_count())
            .try_for_each(|example| writer.push(example, split.with_audio))?;
    }
    writer.write(&base_path, fingerprint)?;
    println!("{name}: rendered in {:.1?}", start_time.elapsed());
    Ok(())
}
