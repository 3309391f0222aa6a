//! Pictures without a window, on a GPU or on a software driver such as Mesa's.

use wgpu::*;

use crate::renderer::{Renderer, View, buffer, device_descriptor, texture};
use crate::scene::Colour;

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "there is no graphics driver; on Debian, mesa-vulkan-drivers has one that needs no GPU ({0})"
    )]
    Adapter(#[from] RequestAdapterError),
    #[error(transparent)]
    Device(#[from] RequestDeviceError),
    #[error(transparent)]
    Wait(#[from] PollError),
    #[error(transparent)]
    Read(#[from] MapRangeError),
}

pub struct Offscreen {
    device: Device,
    queue: Queue,
    renderer: Renderer,
}

impl Offscreen {
    pub fn new() -> Result<Self, Error> {
        let instance = Instance::new(InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))?;
        Ok(Self { renderer: Renderer::new(&device, &queue, FORMAT), device, queue })
    }

    /// RGBA, from the top row down.
    pub fn picture(
        &mut self,
        views: &[View],
        background: Colour,
        [width, height]: [u32; 2],
    ) -> Result<Vec<u8>, Error> {
        let size = Extent3d { width, height, depth_or_array_layers: 1 };
        let target = texture(&self.device, size, FORMAT, 1, TextureUsages::COPY_SRC);
        self.renderer.draw(&target, views, background, 1.0);

        let row_bytes = (4 * width).next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = buffer(&self.device, BufferUsages::MAP_READ, (row_bytes * height) as usize);
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            TexelCopyBufferInfo { buffer: &copy, layout },
            size,
        );
        self.queue.submit([encoder.finish()]);
        // A failure to map shows in the read below.
        copy.map_async(MapMode::Read, .., drop);
        self.device.poll(PollType::wait_indefinitely())?;
        let rows = copy.get_mapped_range(..)?;
        Ok(rows
            .chunks(row_bytes as usize)
            .flat_map(|row| &row[..4 * width as usize])
            .copied()
            .collect())
    }
}
