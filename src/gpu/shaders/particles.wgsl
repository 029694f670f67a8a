// One invocation a particle, which stays in registers for all the steps of the job.

@group(0) @binding(0) var<uniform> constants: ParticleStep;
@group(0) @binding(1) var<uniform> job: ParticleJob;
@group(0) @binding(2) var<storage, read_write> particles: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = id.y * groups.x * WORKGROUP_SIZE + id.x;
  if (index >= arrayLength(&particles)) {
    return;
  }
  let c = constants;
  let row = particles[index];
  var particle = step_particle(Particle(row.xy, row.zw), c);
  for (var done = 1u; done < job.steps; done++) {
    particle = step_particle(particle, c);
  }
  particles[index] = vec4f(particle.position, particle.velocity);
}
