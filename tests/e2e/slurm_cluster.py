"""A one-node Slurm cluster on loopback, with all of its files in a scratch folder."""
import contextlib
import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from support import wait_until

SEARCHED = os.environ["PATH"] + ":/usr/sbin"
PROGRAMS = {name: shutil.which(name, path=SEARCHED) for name in ("munged", "slurmctld", "slurmd", "sbatch", "sinfo")}


def own_address():
    """Slurm can bind to the address of the host's name or to all addresses, so that name must be on loopback."""
    with contextlib.suppress(OSError):
        address = socket.gethostbyname(socket.gethostname())
        if ipaddress.ip_address(address).is_loopback:
            return address
    return None


def free_ports(address):
    with socket.socket() as first, socket.socket() as second:
        first.bind((address, 0))
        second.bind((address, 0))
        return first.getsockname()[1], second.getsockname()[1]


def configuration(folder, host, address):
    controller_port, node_port = free_ports(address)
    return f"""
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={getpass.getuser()}
SlurmdUser={getpass.getuser()}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName={host} NodeAddr={address} CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@contextlib.contextmanager
def cluster():
    """Yields the path for SLURM_CONF."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as daemons:
        folder = Path(name)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        conf = folder / "slurm.conf"
        conf.write_text(configuration(folder, socket.gethostname().split(".")[0], own_address()))
        environment = {**os.environ, "SLURM_CONF": str(conf)}

        def start(program, *arguments):
            daemon = subprocess.Popen([PROGRAMS[program], *arguments], env=environment)
            daemons.callback(daemon.wait)
            daemons.callback(daemon.terminate)

        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", f"--key-file={folder}/munge.key",
              f"--pid-file={folder}/munged.pid", f"--seed-file={folder}/munge.seed")
        wait_until((folder / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: subprocess.run(["sinfo", "-h", "-o", "%T"], env=environment, capture_output=True,
                                          text=True).stdout.strip() == "idle")
        yield conf
