//! A CLAP instance in a minimal host. Unlike the test host, it loads any build and checks nothing,
//! so that its own CPU time is negligible.

use anyhow::{Result, anyhow};
use clack_host::prelude::*;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct StreamFormat {
    pub sample_rate: u32,
    pub block_size: usize,
}

pub fn load_library(path: &Path) -> Result<PluginEntry> {
    // SAFETY: the library is a build of this project.
    #[expect(unsafe_code, reason = "loading a library runs its initialisers")]
    Ok(unsafe { PluginEntry::load(path) }?)
}

/// An active stereo instance in real-time mode.
pub struct Instance {
    /// `None` only while the instance is dropped.
    processor: Option<StartedPluginAudioProcessor<()>>,
    plugin: PluginInstance<()>,
    input_ports: AudioPorts,
    output_ports: AudioPorts,
    inputs: [Vec<f32>; 2],
    outputs: [Vec<f32>; 2],
    output_events: EventBuffer,
}

impl Instance {
    pub fn new(library: &PluginEntry, format: StreamFormat) -> Result<Self> {
        let host_info = HostInfo::new("Benchmark", "Timbrel", "", "1")?;
        let mut plugin = PluginInstance::new(|_| (), |_| (), library, c"audio.timbrel.timbrel", &host_info)?;
        let configuration = PluginAudioConfiguration {
            sample_rate: format.sample_rate.into(),
            min_frames_count: 1,
            max_frames_count: format.block_size.try_into()?,
        };
        let processor = plugin.activate(|_, _| (), configuration)?.start_processing();
        let create_buffers = || [vec![0.0; format.block_size], vec![0.0; format.block_size]];
        Ok(Self {
            processor: Some(processor.map_err(|error| anyhow!("{error}"))?),
            plugin,
            input_ports: AudioPorts::with_capacity(2, 1),
            output_ports: AudioPorts::with_capacity(2, 1),
            inputs: create_buffers(),
            outputs: create_buffers(),
            output_events: EventBuffer::with_capacity(512),
        })
    }

    /// Sets the block for [`Instance::process`].
    pub fn set_input(&mut self, block: [&[f32]; 2]) {
        self.inputs.iter_mut().zip(block).for_each(|(buffer, samples)| samples.clone_into(buffer));
    }

    pub fn process(&mut self) {
        let length = self.inputs[0].len();
        let inputs = self.inputs.iter_mut().map(InputChannel::variable);
        let channels = AudioPortBufferType::f32_input_only(inputs);
        let input = self.input_ports.with_input_buffers([AudioPortBuffer { latency: 0, channels }]);
        let outputs = self.outputs.iter_mut().map(|buffer| &mut buffer[..length]);
        let channels = AudioPortBufferType::f32_output_only(outputs);
        let mut output = self.output_ports.with_output_buffers([AudioPortBuffer { latency: 0, channels }]);
        self.output_events.clear();
        let mut events = self.output_events.as_output();
        let processor = self.processor.as_mut().expect("the instance is active");
        let status = processor.process(&input, &mut output, &InputEvents::empty(), &mut events, None, None);
        status.expect("the plugin processes each block");
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let Some(processor) = self.processor.take() {
            self.plugin.deactivate(processor.stop_processing());
        }
    }
}
