//! Opening lavapipe, with every feature that it has.

use std::sync::{LazyLock, Mutex};

use ash::vk;

pub struct Device {
    _library: ash::Entry,
    pub calls: ash::Device,
    pub queue: Mutex<vk::Queue>,
    /// Memory that the host can map.
    pub memory_type: u32,
}

/// The shader must keep itself in range.
pub static STRICT: LazyLock<Device> = LazyLock::new(|| Device::open(false));

/// An access out of range is harmless, as made-up inputs need.
pub static ROBUST: LazyLock<Device> = LazyLock::new(|| Device::open(true));

impl Device {
    fn open(is_robust: bool) -> Self {
        // SAFETY: the library is the Vulkan loader, and nothing made here is ever destroyed.
        unsafe {
            let loader = crate::checkers::tool("conda/lib/libvulkan.so.1");
            let library = ash::Entry::load_from(loader).unwrap();
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let wanted = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library.create_instance(&wanted, None).unwrap();
            let is_software = |&physical: &_| {
                let kind = instance.get_physical_device_properties(physical).device_type;
                kind == vk::PhysicalDeviceType::CPU
            };
            let all = instance.enumerate_physical_devices().unwrap();
            let physical = all.into_iter().find(is_software).expect("lavapipe");

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13);
            instance.get_physical_device_features2(physical, &mut features);
            features.features.robust_buffer_access = is_robust.into();
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let wanted = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .push_next(&mut features);
            let calls = instance.create_device(physical, &wanted, None).unwrap();

            let mappable =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let types = instance.get_physical_device_memory_properties(physical).memory_types;
            let memory_type =
                types.iter().position(|ty| ty.property_flags.contains(mappable)).unwrap() as u32;
            let queue = Mutex::new(calls.get_device_queue(0, 0));
            Self { _library: library, calls, queue, memory_type }
        }
    }
}
