#!/bin/sh
# The emulated board's first process. The serial console is its only way out.
export PATH=/bin:/card

for applet in base64 cat chmod cp ln mkdir mount mv poweroff rm seq stty tar usleep; do
	busybox ln -s busybox "/bin/$applet"
done
mkdir -p /proc /sys /dev /tmp /card/out
chmod 1777 /tmp /card/out
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev

cd /card && sh run.sh

printf '\nBEGIN OUT\n'
tar -c out | base64
echo 'END OUT'

# Changing the terminal's settings waits for its output to drain.
stty sane
poweroff -f
