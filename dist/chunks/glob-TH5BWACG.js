import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a,b}from"./chunk-5LIMFBSW.js";import"./chunk-ERVLV74A.js";import"./chunk-45EPLP5S.js";export{a as create,b as hashFiles};
