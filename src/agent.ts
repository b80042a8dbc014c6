import './wiring.js';

export type { Agent } from './addons/agent/agent.js';
export { launchAgent } from './addons/agent/launch.js';
export type { AgentProfile, Gate } from './addons/agent/profile.js';
export { claude, codex } from './addons/agent/profiles.js';
