//! The VST3 test host. It runs at 48 kHz.
// The bindings' enumerations are signed on Windows and unsigned elsewhere.
#![allow(non_snake_case, clippy::unnecessary_cast, clippy::cast_possible_wrap)]

mod extensions;
mod objects;
mod view;

use crate::project::Extension;
use crate::{PluginEvent, find_library};
use objects::{Application, Call, MemoryStream, OutputChanges, OutputQueue, RunLoop};
use std::ffi::c_void;
use std::io::Cursor;
use std::ptr::null_mut;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComWrapper, Interface};

const BLOCK_SIZE: u16 = 512;
/// "TimbrelRecognise", in the byte order of the system: COM's on Windows.
const CLASS_ID: TUID = vst3::uid(0x5469_6D62, 0x7265_6C52, 0x6563_6F67, 0x6E69_7365);

pub struct Parameter {
    pub name: String,
    pub info: ParameterInfo,
}

/// The fields are dropped in this order.
pub struct Vst3Host {
    component: ComPtr<IComponent>,
    processor: ComPtr<IAudioProcessor>,
    controller: ComPtr<IEditController>,
    application: ComWrapper<Application>,
    run_loop: ComWrapper<RunLoop>,
    /// In the plugin's order.
    pub parameters: Vec<Parameter>,
    pub is_playing: bool,
    pub is_offline: bool,
    _library: Option<libloading::Library>,
}

fn get_pointer<C: Class, I: Interface>(object: &ComWrapper<C>) -> *mut I {
    object.as_com_ref().unwrap().as_ptr()
}

/// # Safety
/// `text` is terminated.
unsafe fn read_utf16(text: *const u16) -> String {
    // SAFETY: reading stops at the terminator.
    String::from_utf16(&Vec::from_iter(
        (0..).map(|index| unsafe { *text.add(index) }).take_while(|&unit| unit != 0),
    ))
    .unwrap()
}

impl Vst3Host {
    /// Loads the built library, and activates a stereo instance for a bounce.
    pub fn new() -> Self {
        // SAFETY: the library is this project's own, and the host keeps it loaded.
        unsafe {
            let library = libloading::Library::new(find_library()).unwrap();
            let mut host = Self::from_entry(*library.get(b"GetPluginFactory").unwrap(), Extension::None);
            host._library = Some(library);
            host
        }
    }

    /// Hosts a plugin that is linked into the test, on a track of [`crate::project`].
    pub fn from_entry(get_factory: extern "system" fn() -> *mut c_void, extension: Extension) -> Self {
        let (application, run_loop) =
            (ComWrapper::new(Application::new(extension)), ComWrapper::new(RunLoop::default()));
        // SAFETY: every pointer is to a live object of the type that the method takes.
        unsafe {
            let factory = ComPtr::<IPluginFactory>::from_raw(get_factory().cast()).unwrap();
            factory.cast::<IPluginFactory3>().unwrap().setHostContext(get_pointer(&run_loop));
            let mut object = null_mut();
            factory.createInstance(CLASS_ID.as_ptr(), IComponent_iid.as_ptr(), &mut object);
            let component = ComPtr::<IComponent>::from_raw(object.cast()).unwrap();
            let (processor, controller) =
                (component.cast().unwrap(), component.cast::<IEditController>().unwrap());
            assert_eq!(component.initialize(get_pointer(&application)), kResultOk);
            assert_eq!(controller.setComponentHandler(get_pointer(&application)), kResultOk);
            let describe = |index| {
                let mut info = std::mem::zeroed();
                assert_eq!(controller.getParameterInfo(index, &mut info), kResultOk);
                Parameter { name: read_utf16(info.title.as_ptr()), info }
            };
            let parameters = (0..controller.getParameterCount()).map(describe).collect();
            let host = Self {
                component,
                processor,
                controller,
                application,
                run_loop,
                parameters,
                is_playing: true,
                is_offline: true,
                _library: None,
            };
            host.set_active(true);
            host
        }
    }

    pub fn set_active(&self, is_active: bool) {
        let mut setup = ProcessSetup {
            processMode: 0,
            symbolicSampleSize: 0,
            maxSamplesPerBlock: BLOCK_SIZE.into(),
            sampleRate: 48_000.0,
        };
        // SAFETY: the objects are alive.
        unsafe {
            if is_active {
                assert_eq!(
                    [
                        self.processor.setupProcessing(&mut setup),
                        self.component.setActive(1),
                        self.processor.setProcessing(1)
                    ],
                    [kResultOk; 3]
                );
            } else {
                assert_eq!([self.processor.setProcessing(0), self.component.setActive(0)], [kResultOk; 2]);
            }
        }
    }

    /// Requests `arrangement` for both buses. Returns what the plugin reports for them, if it accepts.
    pub fn set_arrangement(&self, mut arrangement: SpeakerArrangement) -> Option<[SpeakerArrangement; 2]> {
        let mut reported = [0; 2];
        // SAFETY: the objects are alive, and each pointer is to one arrangement.
        unsafe {
            let status = self.processor.setBusArrangements(&mut { arrangement }, 1, &mut arrangement, 1);
            for (direction, reported) in (0..).zip(&mut reported) {
                assert_eq!(self.processor.getBusArrangement(direction, 0, reported), kResultOk);
            }
            (status == kResultOk).then_some(reported)
        }
    }

    pub fn get_tail_samples(&self) -> u32 {
        // SAFETY: the object is alive.
        unsafe { self.processor.getTailSamples() }
    }

    /// Plays `audio` on both channels, and checks that the output and its silence flags equal the input's.
    pub fn play(&self, audio: &[f32]) {
        let queue = OutputQueue { application: self.application.clone(), parameter_id: 0.into() };
        let changes = ComWrapper::new(OutputChanges(ComWrapper::new(queue)));
        for block in audio.chunks(BLOCK_SIZE.into()) {
            let (mut inputs, mut outputs) =
                ([(); 2].map(|()| block.to_vec()), [(); 2].map(|()| vec![7.0; block.len()]));
            let mut pointers = [&mut inputs, &mut outputs]
                .map(|channels| channels.each_mut().map(|channel| channel.as_mut_ptr()));
            let [mut input, mut output] = pointers.each_mut().map(|pointers| AudioBusBuffers {
                numChannels: 2,
                silenceFlags: 0b01,
                __field0: AudioBusBuffers__type0 { channelBuffers32: pointers.as_mut_ptr() },
            });
            input.silenceFlags = if block.iter().all(|&sample| sample == 0.0) { 0b11 } else { 0 };
            // SAFETY: both structs are valid when zeroed, and every pointer is valid for the call.
            unsafe {
                let state =
                    if self.is_playing { ProcessContext_::StatesAndFlags_::kPlaying as u32 } else { 0 };
                let mut context = ProcessContext { state, sampleRate: 48_000.0, ..std::mem::zeroed() };
                let mut data = ProcessData {
                    processMode: if self.is_offline {
                        ProcessModes_::kOffline
                    } else {
                        ProcessModes_::kRealtime
                    } as int32,
                    numSamples: block.len().try_into().unwrap(),
                    numInputs: 1,
                    numOutputs: 1,
                    inputs: &mut input,
                    outputs: &mut output,
                    outputParameterChanges: get_pointer(&changes),
                    processContext: &mut context,
                    ..std::mem::zeroed()
                };
                assert_eq!(self.processor.process(&mut data), kResultOk);
            }
            assert!(outputs == [block; 2], "the output differs from the input");
            assert_eq!(output.silenceFlags, input.silenceFlags);
        }
    }

    fn find_parameter_id(&self, name: &str) -> ParamID {
        self.parameters
            .iter()
            .find(|parameter| parameter.name == name)
            .unwrap_or_else(|| panic!("no parameter {name}"))
            .info
            .id
    }

    /// Sets a parameter through the edit controller alone, as a host does while it is not processing.
    pub fn set_parameter(&self, name: &str, normalized_value: f64) {
        // SAFETY: the object is alive.
        let status =
            unsafe { self.controller.setParamNormalized(self.find_parameter_id(name), normalized_value) };
        assert_eq!(status, kResultOk);
    }

    /// The current value of a parameter, as text.
    pub fn get_text(&self, name: &str) -> String {
        let (id, mut text) = (self.find_parameter_id(name), [0; 128]);
        // SAFETY: the object is alive, and terminates `text`.
        unsafe {
            assert_eq!(
                self.controller.getParamStringByValue(id, self.controller.getParamNormalized(id), &mut text),
                kResultOk
            );
            read_utf16(text.as_ptr())
        }
    }

    pub fn save_state(&self) -> Vec<u8> {
        let stream = ComWrapper::new(MemoryStream(Default::default()));
        // SAFETY: both objects are alive.
        assert_eq!(unsafe { self.component.getState(get_pointer(&stream)) }, kResultOk);
        stream.0.take().into_inner()
    }

    pub fn load_state(&self, state: &[u8]) -> bool {
        let stream = ComWrapper::new(MemoryStream(Cursor::new(state.to_vec()).into()));
        // SAFETY: both objects are alive.
        unsafe { self.component.setState(get_pointer(&stream)) == kResultOk }
    }

    pub fn is_dirty(&self) -> bool {
        self.application.is_dirty.get()
    }

    /// The edits and output points that were sent for the parameter `name`.
    pub fn list_events(&self, name: &str) -> Vec<PluginEvent> {
        let (id, calls) = (self.find_parameter_id(name), self.application.calls.borrow());
        let to_event = |&(_, call): &(ParamID, Call)| match call {
            Call::BeginEdit => PluginEvent::BeginGesture(name.into()),
            Call::EndEdit => PluginEvent::EndGesture(name.into()),
            Call::PerformEdit(value) => PluginEvent::Value { name: name.into(), value, is_recordable: true },
            Call::OutputPoint(value) => PluginEvent::Value { name: name.into(), value, is_recordable: false },
        };
        calls.iter().filter(|(call_id, _)| *call_id == id).map(to_event).collect()
    }
}

impl Drop for Vst3Host {
    fn drop(&mut self) {
        self.set_active(false);
        // SAFETY: the object is alive.
        unsafe { self.component.terminate() };
        assert!(self.run_loop.timers.borrow().is_empty(), "a timer is still registered");
    }
}
