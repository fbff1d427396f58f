<?xml version="1.0" encoding="UTF-8"?>
<!-- What the kernel itself counts. -->
<events>
  <category name="Linux">
    <event counter="Linux_cpu_user" title="CPU Activity" name="User" per_cpu="yes" class="activity" derived="yes" multiplier="0.0001" percentage="yes" rendering_type="bar" average_selection="yes" average_cores="yes" description="Share of a core's time spent in programs"/>
    <event counter="Linux_cpu_system" title="CPU Activity" name="System" per_cpu="yes" class="activity" derived="yes" multiplier="0.0001" percentage="yes" rendering_type="bar" average_selection="yes" average_cores="yes" description="Share of a core's time spent in the kernel"/>
    <event counter="Linux_cpu_wait_contention" title="CPU Contention" name="Wait" class="activity" derived="yes" multiplier="0.0001" percentage="yes" rendering_type="bar" average_selection="yes" description="Time for which preempted threads waited for a core"/>
    <event counter="Linux_cpu_wait_io" title="CPU I/O" name="Wait" class="activity" derived="yes" multiplier="0.0001" percentage="yes" rendering_type="bar" average_selection="yes" description="Time for which threads were blocked on I/O"/>
    <event counter="Linux_sched_switch" title="Scheduler" name="Switch" per_cpu="yes" description="Changes of the running thread"/>
    <event counter="Linux_irq_irq" title="Interrupts" name="IRQ" per_cpu="yes" description="Hardware interrupts handled"/>
    <event counter="Linux_irq_softirq" title="Interrupts" name="SoftIRQ" per_cpu="yes" description="Soft interrupts handled"/>
    <event counter="Linux_block_rq_rd" title="Disk IO" name="Read" units="B" description="Bytes read from all disks"/>
    <event counter="Linux_block_rq_wr" title="Disk IO" name="Write" units="B" description="Bytes written to all disks"/>
    <event counter="Linux_net_rx" title="Network" name="Receive" units="B" description="Bytes received on all interfaces, loopback included"/>
    <event counter="Linux_net_tx" title="Network" name="Transmit" units="B" description="Bytes sent on all interfaces, loopback included"/>
    <event counter="Linux_meminfo_memused" title="Memory" name="Used" class="absolute" units="B" description="All memory that is not free, caches included"/>
    <event counter="Linux_meminfo_memfree" title="Memory" name="Free" class="absolute" display="minimum" units="B" description="Memory that holds nothing"/>
    <event counter="Linux_meminfo_bufferram" title="Memory" name="Buffer" class="absolute" units="B" description="Memory that caches block devices"/>
    <event counter="Linux_meminfo_cached" title="Memory" name="Cached" class="absolute" units="B" description="Memory that caches files"/>
    <event counter="Linux_meminfo_slab" title="Memory" name="Slab" class="absolute" units="B" description="Memory that holds the kernel's own objects"/>
    <event counter="Linux_power_cpu_freq" title="Clock" name="Frequency" per_cpu="yes" class="absolute" units="Hz" series_composition="overlay" average_cores="yes" description="Each core's clock rate, as cpufreq reports it"/>
    <event counter="Linux_power_cpu_idle" title="Idle" name="State" per_cpu="yes" class="absolute" description="0 while a core is awake, else one more than its idle state's number"/>
  </category>
</events>
