# Programs that only the tests start.
channels: [conda-forge, nodefaults]
dependencies:
  - ffmpeg=9.0.2
  - xdotool=4.20260303.1
