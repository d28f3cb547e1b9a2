import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{b as a,c as b}from"./chunk-UQS374ZS.js";import"./chunk-XWKIEMG4.js";import"./chunk-U7MG7ZNI.js";import"./chunk-5MTHRFXQ.js";export{a as create,b as hashFiles};
