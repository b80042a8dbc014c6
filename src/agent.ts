import './listeners.js';

export type { Agent } from './agent/agent.js';
export { launchAgent } from './agent/launch.js';
export type { AgentProfile, Gate } from './agent/profile.js';
export { claude, codex } from './agent/profiles.js';
