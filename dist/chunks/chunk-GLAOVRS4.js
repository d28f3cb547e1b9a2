import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{b as o}from"./chunk-O2FBTTIV.js";function i(e){let r=Object.entries(e).map(([n,t])=>[n,o(t).toLowerCase().replace(/\s+/g," ").trim()]);return JSON.stringify(r.sort())}function p(e){let r=Object.entries(e);return r.map(([n,t])=>r.length===1?o(t):`${n}: ${o(t)}`).join(`
`)}function c(e,r){return e.length<=r?e:Array.from({length:r},(n,t)=>e[Math.floor(t*e.length/r)])}export{i as a,p as b,c};
