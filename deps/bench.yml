# What `./dev bench` needs: one peer, and Node for the other.
channels: [conda-forge, nodefaults]
dependencies:
  - bullet-cpp=3.25
  - nodejs=24.16.0
